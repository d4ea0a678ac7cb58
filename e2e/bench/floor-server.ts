// The least that a durable port can do: node:http, and one synced SQLite commit for the bodies that arrived together.
import Database from 'better-sqlite3';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

const db = new Database(process.argv[2]);
db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE events (body BLOB)');
const insert = db.prepare('INSERT INTO events VALUES (?)');
const waiting: [Buffer, ServerResponse][] = [];
const store = db.transaction(() => waiting.forEach(([body]) => insert.run(body)));

function commit(): void {
  store();
  for (const [, response] of waiting.splice(0)) response.writeHead(204).end();
}

const server = createServer((request, response) => {
  const chunks: Buffer[] = [];
  request.on('data', (chunk: Buffer) => chunks.push(chunk));
  request.on('end', () => waiting.push([Buffer.concat(chunks), response]) === 1 && setImmediate(commit));
}).listen(0, '127.0.0.1', () => console.log((server.address() as AddressInfo).port));
