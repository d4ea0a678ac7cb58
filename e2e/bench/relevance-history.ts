import type { MemoryDraft, MemoryType } from '../../worker/contract/memory.ts';

/** A made-up history of a web shop, written by a model. Each line is: name | type | file | title | narrative. */
const HISTORY = `
cents | decision | src/money/money.ts | Money is stored as integer cents | Floating point totals were off by a cent on large carts, so every amount is an integer number of cents with a currency code. Format only at the edge with formatMoney.
drizzle | decision | src/db/client.ts | Use Drizzle instead of Prisma | Prisma's query engine added 900 ms to cold starts and could not express partial indexes. Drizzle migrations are plain SQL.
webhook-twice | bugfix | src/payments/webhook.ts | Stripe webhooks created duplicate orders | Stripe delivers an event more than once. The handler now inserts the event id into processed_events under a unique constraint before it creates the order.
raw-body | gotcha | src/payments/webhook.ts | Stripe signature verification needs the raw body | constructEvent fails with "No signatures found matching the expected signature" if the JSON parser has run first. Mount the route before the body parser.
refund | feature | src/payments/refunds.ts | Partial refunds by order line | An admin can refund single lines. Discounts are spread over the lines in proportion, and shipping is refunded only with the last line.
oversell | bugfix | src/inventory/reserve.ts | Two checkouts could buy the last item in stock | A race between reading and decrementing the stock level. reserveStock now locks the row with SELECT FOR UPDATE.
deadlock | bugfix | src/inventory/reserve.ts | Deadlock when carts share several products | Postgres reported "deadlock detected" because rows were locked in cart order. They are now locked in SKU order.
reservation | decision | src/inventory/expiry.ts | Stock reservations expire after 15 minutes | Long enough for 3-D Secure, and short enough for a flash sale. A delayed job releases them.
cookies | decision | src/auth/session.ts | Sessions use httpOnly cookies, not JWTs | Support must be able to revoke a login at once, so sessions are rows in Postgres. A JWT would need a deny list anyway.
safari | bugfix | src/auth/session.ts | Safari users were logged out after paying | The session cookie was SameSite=Strict, so it was not sent on the redirect back from the bank. It is now Lax.
argon | decision | src/auth/password.ts | Passwords are hashed with argon2id | bcrypt truncates at 72 bytes. Old bcrypt hashes are upgraded at the next login.
login-limit | feature | src/auth/rate-limit.ts | Rate limit on the login endpoint | Five attempts a minute for each account and IP address, counted in Redis with a sliding window. Further ones get a 429.
proxy | gotcha | src/server.ts | req.ip is the load balancer unless trust proxy is set | Every visitor shared one rate limit bucket in production. Set trust proxy to exactly 1 hop; true lets clients spoof X-Forwarded-For.
reset | feature | src/auth/reset.ts | Password reset by single-use link | The token is stored hashed and is valid for 30 minutes. The response is the same whether or not the address exists.
pnpm | preference | | Use pnpm, never npm or yarn | The lockfile is pnpm's and CI installs with --frozen-lockfile.
no-mock | preference | | Do not mock the database in tests | Tests run against a real Postgres in a transaction that is rolled back. Mocks once hid a broken migration.
exports | preference | | Named exports only | The user does not want default exports, because renames miss them.
commits | preference | | Commit messages follow Conventional Commits | The changelog is generated from them. Keep the subject under 60 characters.
flaky | bugfix | test/orders/report.test.ts | The daily sales report test was flaky around midnight | It built dates in the local timezone while the query grouped by UTC. The test now freezes the clock and sets TZ.
fake-timers | gotcha | test/setup.ts | Fake timers hang the Postgres pool in Vitest | vi.useFakeTimers also replaces the timers of the pg driver, and the suite never ends. Pass toFake: ['Date'].
heap | bugfix | .github/workflows/ci.yml | CI build ran out of memory | tsc died with "JavaScript heap out of memory" on the generated API client. Project references brought it under 2 GB; raising max-old-space-size only delayed it.
sharp | gotcha | Dockerfile | sharp does not load on Alpine images | The prebuilt binary needs glibc. Installing vips from apk did not help, so the Docker image is based on bookworm-slim.
layers | refactor | Dockerfile | Docker build caches the dependency layer | Copying the lockfile first and running pnpm fetch cut a rebuild from six minutes to forty seconds.
concurrent-index | gotcha | drizzle/0031_orders_index.sql | CREATE INDEX CONCURRENTLY cannot run in a migration transaction | The migrator wraps each file in a transaction. Such indexes go in drizzle/manual and are run by hand before the deploy.
pool | bugfix | src/db/client.ts | Too many Postgres connections during deploys | Old and new pods overlapped, giving "remaining connection slots are reserved". Each pool is capped at 10 behind PgBouncer.
prepared | gotcha | src/db/client.ts | PgBouncer breaks prepared statements | In transaction mode queries fail with "prepared statement does not exist". Set prepare: false on the client.
n-plus-one | bugfix | src/orders/list.ts | Order history page made one query for each order | An N+1 on order lines took four seconds for regular customers. One join with json_agg takes 40 ms.
cursor | decision | src/api/pagination.ts | The API paginates by cursor, not by offset | Offsets skipped rows as new orders arrived and got slow on deep pages. The cursor encodes created_at and id.
errors | decision | src/api/errors.ts | API errors are RFC 9457 problem details | Each has a stable type URI for clients to switch on. Validation failures are 422 with a list of fields.
versioning | decision | src/api/router.ts | API versions go in the URL path | The mobile app cannot be forced to update, so /v1 stays for a year after /v2 ships.
cors | bugfix | src/server.ts | CORS preflight failed for the admin app | The auth middleware answered OPTIONS with 401. The cors middleware now runs first.
search | decision | src/catalog/search.ts | Product search uses Postgres full-text search | With 40,000 products Elasticsearch was not worth running. pg_trgm handles typos.
accents | bugfix | src/catalog/search.ts | Searching for cafe did not find café | The tsvector and the query now both go through unaccent.
price-cache | bugfix | src/catalog/cache.ts | Stale prices were shown after an update | The Redis cache key lacked the currency, and invalidation deleted only the EUR entry. Keys now carry a product version.
images | feature | src/media/upload.ts | Product images upload straight to S3 | The browser gets a presigned URL, limited to 10 MB. A job then makes WebP thumbnails in three sizes.
exif | bugfix | src/media/resize.ts | Photos from phones appeared rotated | Resizing dropped the EXIF orientation. Call rotate() before resize().
queue | decision | src/jobs/queue.ts | Background jobs run on pg-boss, not BullMQ | A job can be enqueued in the same transaction as the order, so none is lost when a commit fails.
email | decision | src/mail/send.ts | Transactional email goes through Postmark | Receipts from the shared SES addresses landed in spam. Locally, Mailpit catches everything on port 8025.
outlook | gotcha | src/mail/templates/receipt.tsx | Outlook ignores flexbox in email templates | The receipt collapsed into one column. Use tables with inline styles.
vat | discovery | src/tax/vat.ts | VAT is rounded for each line, not on the total | The accounting system rounds half up by line, and invoices must match it to the cent.
invoice | decision | src/invoices/number.ts | Invoice numbers come from a counter table | The law requires them to be gapless, and a Postgres sequence skips values on rollback.
pdf | bugfix | src/invoices/pdf.ts | Polish characters were missing in PDF invoices | The built-in Helvetica has only Latin-1 glyphs. Noto Sans is now embedded.
coupons | decision | src/cart/discounts.ts | Coupons do not stack | Only the best discount applies to a cart. Gift cards are a payment method, so they combine with a coupon.
guest-cart | feature | src/cart/merge.ts | A guest cart is merged at login | Quantities of the same SKU take the larger of the two, not the sum.
dhl | gotcha | src/shipping/dhl.ts | The DHL sandbox returns 200 for errors | The failure is only in the status field of the body. It also rejects weights with more than three decimals.
hydration | bugfix | web/components/Price.tsx | Hydration mismatch on product pages | Intl.NumberFormat used the server's locale. The locale is now passed down from the request.
bundle | refactor | web/lib/dates.ts | Replaced moment with date-fns | The storefront bundle shrank by 210 KB, mostly locales.
focus | bugfix | web/components/CartDrawer.tsx | Keyboard focus escaped the cart drawer | Screen reader users tabbed into the page behind it. It is now a native dialog, and returns focus when closed.
csv | bugfix | src/admin/export.ts | The CSV export of orders timed out | It loaded every row into memory. It now streams from a database cursor, with a BOM so that Excel reads UTF-8.
gdpr | decision | src/customers/erase.ts | Deleting an account anonymises its orders | Orders must be kept ten years for tax, so GDPR erasure blanks the name, address and email instead.
logs | decision | src/log.ts | Logs are JSON through pino, with personal data redacted | Each line carries the request id. Email, address and authorization are on the redact list.
shutdown | bugfix | src/server.ts | 502s during rolling deploys | Pods exited on SIGTERM while the ingress still routed to them. They now fail readiness, wait ten seconds and drain.
flags | discovery | src/flags.ts | Feature flags are cached for 60 seconds in each pod | Switching one off is not instant, and two pods may disagree in that minute.
seed | change | scripts/seed.ts | pnpm db:seed fills the local database | It makes 200 products, 20 customers and an admin, and refuses to run unless the host is localhost.
staging | discovery | deploy/README.md | Staging deploys from main, production from tags | A tag v* starts the release workflow. To roll back, run it again on the previous tag.
tidy-imports | change | src/orders/list.ts | Sorted imports and removed unused code | Ran the linter with --fix over the orders and cart folders. The tests still pass.
bump | change | package.json | Updated dependencies to their latest minor versions | No code had to change. The build and the tests pass.
readme | change | README.md | Added set-up steps to the README | It now says how to install, start the server and run the tests.
rename | refactor | src/orders/service.ts | Renamed OrderManager to OrderService | Moved the file and updated every import. No change in behaviour.
button | change | web/components/Button.tsx | Changed the primary button colour | It uses the new brand green on every page, with a darker hover state.
`;

export const MEMORIES = new Map(
  HISTORY.trim()
    .split('\n')
    .map((line): [string, MemoryDraft] => {
      const [name = '', type, file, title = '', narrative = ''] = line.split('|').map((part) => part.trim());
      return [name, { type: type as MemoryType, title, narrative, facts: [], concepts: [], files: file ? [file] : [] }];
    }),
);
