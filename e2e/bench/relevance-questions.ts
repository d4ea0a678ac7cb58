/**
 * Model-labelled prompts for the history beside this file. After the bar come the memories that answer the prompt;
 * one marked ~ is on the subject, so it is neither a hit nor irrelevant. The relevance bar was tuned on the
 * even-numbered lines of each list only, counting from 0.
 */
const QUESTIONS = {
  /** Uses some of the memory's own words. */
  direct: `
Why did we pick Drizzle over Prisma? | drizzle
How do we store money amounts? | cents
The Stripe webhook signature check is failing locally | raw-body ~webhook-twice
We got duplicate orders again last night, can you look? | webhook-twice
how long do stock reservations last | reservation
Can we switch the sessions to JWTs? | cookies
What do we hash passwords with? | argon ~reset
Add a rate limit to the password reset endpoint | login-limit proxy reset
I want to move the Docker image to Alpine to make it smaller | sharp ~layers
Write a migration that creates an index on orders.customer_id | concurrent-index
The sales report test is flaky again | flaky
Add pagination to the reviews API | cursor
Should we use Elasticsearch for product search? | search ~accents
Could we move the background jobs to BullMQ? | queue
How is VAT rounded? | vat
Why don't invoice numbers use a sequence? | invoice
Let customers stack two coupons | coupons
What happens to the guest cart at login? | guest-cart
getting a hydration mismatch on the category page | hydration
how do I seed the local database | seed
How do I roll back production? | staging
Use fake timers in the expiry test | fake-timers ~reservation
Redo the receipt email template with flexbox | outlook ~email
I'm seeing "prepared statement does not exist" on staging | prepared
Is there a deadlock risk in reserveStock? | deadlock oversell
what format should API errors have | errors
Add a CSV export for customers | csv
The DHL call returned 200 but no label was made | dhl`,

  /** Says it in other words. */
  paraphrase: `
Which ORM are we on, and what was wrong with the other one? | drizzle
Shoppers are being charged once but get the same purchase recorded twice | webhook-twice
We sold more units than we had in the warehouse | oversell ~reservation
iPhone customers lose their session when they come back from the bank | safari ~cookies
How do we stop people brute forcing logins? | login-limit
Uploaded pictures show up sideways | exif ~images
Our order confirmation mails end up in the junk folder | email
A customer wants all their personal data removed | gdpr ~logs
Bad gateway errors every time we release | shutdown
The compiler gets killed for using too much RAM in CI | heap
Why is the list of past orders so slow for some customers? | n-plus-one
The shop still displays the old price after I changed it | price-cache
Words with diacritics are not matched by the search box | accents ~search
I turned a flag off but some requests still see the feature | flags
Can support give back money for just one item of an order? | refund
Which package manager does this repo use? | pnpm
The database runs out of connections when we ship a new version | pool
Letters like ł and ś are blank on the invoice | pdf
Is it OK to stub out Postgres in this unit test? | no-mock
How do we keep old mobile clients working after a breaking change? | versioning`,

  /** A task as people write it, in which the subject is a small part. */
  long: `
Morning! I have a call at ten so keep it short. Marketing wants a spring campaign with a banner on the home page and a landing page. They also asked whether coupons can stack with the newsletter discount. Have a look and tell me what it would take. | coupons
I'm splitting server.ts into smaller modules because it has got hard to read. Keep the behaviour the same, especially the order of the cors and auth middleware, and run the tests when you are done. | cors ~raw-body ~proxy ~shutdown
We are adding PayPal next to the existing provider. Start by reading how the Stripe webhook handler works, then sketch an interface that both could implement. Don't write any code yet. | webhook-twice raw-body
The finance team sent a spreadsheet with about thirty invoices that differ from their books by a cent or two. I suspect VAT rounding. Find the cause and write up what you find before changing anything. | vat ~cents ~invoice
Build a wishlist drawer that slides in from the right, like the cart drawer. It needs an empty state, a remove button on each row, and it has to work with a keyboard and a screen reader. | focus
Sellers should be able to attach a short video to a listing. Reuse whatever we do for product image uploads if that makes sense, and think about size limits and what happens on a slow connection. | images ~exif
Here is the log from the failed run: Step 7/12 RUN pnpm build, FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory, exit code 134. It passed yesterday and I only touched the client. | heap
Our security review has three findings. The first is a missing header, the second is a verbose banner, and the third says that X-Forwarded-For can be spoofed to get around the rate limit. Go through them one by one. | proxy login-limit`,

  /** Nothing in the history helps. */
  unanswerable: `
ok, go on |
yes please |
looks good, thanks |
run the tests | ~no-mock
try again |
fix it |
continue where you left off |
that didn't work, the tests still fail |
can you explain this code? |
update the file and run the build |
what changed? |
make it faster |
Add a dark mode toggle to the header |
Write a sitemap generator |
Why is the Kafka consumer lagging? |
Set up Storybook for the components |
Add a gift message field to the order page |
Translate the footer into Spanish |
Show related products on the product page |
How do we handle Apple Pay? |
Add a loyalty points balance for customers |
What is the difference between a mutex and a semaphore? |
Let the admin sort the customer table by name |
The logo is blurry on retina screens |
Create a GraphQL schema for the blog |
Add a newsletter signup form to the home page |
Remove the unused variable on line 40 | ~tidy-imports
Which Terraform module creates the DNS records? |
Add star ratings and let customers write product reviews |
The error message on the contact form has a typo |
I need a script that reads a folder of Markdown files, pulls out the headings and builds a table of contents. It should run in under a second, have a few tests, and print a clear error if the folder is missing. |
Let's plan next quarter. List the parts of the code that would be hardest for a new developer to change, say why, and suggest an order in which to clean them up. Keep it to one page. |
We want a store locator with a map. Users type a postcode and see the five nearest shops with opening hours. Use whatever library is smallest, and load it only on that page. |
Please go over the diff once more, check that nothing is left over from debugging, make sure the types are right, and then tell me if it is ready for review. |`,
};

export interface Question {
  group: string;
  prompt: string;
  answers: string[];
  related: string[];
  heldOut: boolean;
}

export const questions = Object.entries(QUESTIONS).flatMap(([group, lines]) =>
  lines
    .trim()
    .split('\n')
    .map((line, index): Question => {
      const [prompt = '', labels = ''] = line.split('|');
      const names = labels.split(' ').filter(Boolean);
      return {
        group,
        prompt: prompt.trim(),
        answers: names.filter((name) => !name.startsWith('~')),
        related: names.filter((name) => name.startsWith('~')).map((name) => name.slice(1)),
        heldOut: index % 2 === 1,
      };
    }),
);
