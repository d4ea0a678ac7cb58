import { crc32 } from 'node:zlib';
import { head } from '../../text/text.ts';
import { fenceAfter, HEADING, PART_OF_RECORD, splitFrontMatter } from '../../text/markdown.ts';

/** In characters. A section longer than `most` is cut into pieces, which are seldom shorter than `least`. */
const SIZE = { least: 1200, most: 4000 };
const MAX_HEADING = 200;

const UNDERLINE = /^(?:={3,}|-{3,})$/;

interface Section {
  /** Its own heading, after those that it stands under. */
  trail: string[];
  lines: string[];
}

/**
 * One chunk for each section with text, led by its headings. A chunk depends on nothing else in the file, so an
 * edit changes only its own. Line endings and spare blank lines make no difference.
 */
export function chunksOf(text: string): string[] {
  const lines = text.normalize().split(/\r\n?|\n/);
  const { fields, body } = splitFrontMatter(
    lines
      .map((line) => line.trimEnd())
      .join('\n')
      .trimStart(),
  );
  const chunks = sectionsOf(body).flatMap((section) =>
    piecesOf(
      section.lines
        .join('\n')
        .replace(/\n{3,}/g, '\n\n')
        .replace(/^\n+/, '')
        .trimEnd(),
    )
      .filter((piece) => /[\p{L}\p{N}]/u.test(piece))
      .map((piece) => [...section.trail, piece].join('\n\n')),
  );
  const declared = Object.entries(fields).map(([name, value]) => `${name}: ${value}\n`);
  if (declared.length > 0 && (chunks[0] || fields.description))
    chunks[0] = `---\n${declared.join('')}---\n${chunks[0] ?? ''}`;
  return [...new Set(chunks)];
}

function sectionsOf(body: string): Section[] {
  let section: Section = { trail: [], lines: [] };
  const sections = [section];
  let fence = '';
  const lines = withoutComments(body.split('\n'));
  for (let index = 0; index < lines.length; index++) {
    let line = lines[index] ?? '';
    fence = fenceAfter(fence, line);
    const underline = lines[index + 1] ?? '';
    if (!fence && !lines[index - 1] && UNDERLINE.test(underline) && /^[\p{L}\p{N}]/u.test(line)) {
      line = `${underline.startsWith('=') ? '#' : '##'} ${line}`;
      index++;
    }
    const [, level, title = ''] = (!fence && line.length <= MAX_HEADING && HEADING.exec(line)) || [];
    if (!level || (section.trail.length > 0 && PART_OF_RECORD.test(title))) section.lines.push(line);
    else {
      const above = section.trail.filter((heading) => heading.indexOf(' ') < level.length);
      sections.push((section = { trail: [...above, `${level} ${title}`], lines: [] }));
    }
  }
  return sections;
}

/** What is commented out is no part of what a note says. A comment in code is, and so is one that never ends. */
function withoutComments(lines: string[]): string[] {
  const lastEnd = lines.findLastIndex((line) => line.includes('-->'));
  let fence = '';
  let inComment = false;
  return lines.flatMap((line, index) => {
    if (!inComment) fence = fenceAfter(fence, line);
    if (fence || index > lastEnd) return line;
    let kept = '';
    let inCode = false;
    for (const piece of line.split(/(<!--|-->|`+)/)) {
      if (inComment) inComment = piece !== '-->';
      else if (piece === '<!--' && !inCode) inComment = true;
      else {
        if (piece.startsWith('`')) inCode = !inCode;
        kept += piece;
      }
    }
    return kept.trimEnd();
  });
}

/** A piece ends where the text itself says, by a checksum, so the pieces after an edit soon fall as they did before. */
function piecesOf(text: string): string[] {
  if (text.length <= SIZE.most) return [text];
  const pieces: string[] = [];
  let piece = '';
  for (const block of blocksOf(text, [/(?<=\n\n)/, /(?<=\n)/, /(?<=[.!?] |。)/])) {
    if (piece.length + block.length > SIZE.most) {
      pieces.push(piece);
      piece = '';
    }
    piece += block;
    if (piece.length >= SIZE.least && crc32(block) % SIZE.least < block.length) {
      pieces.push(piece);
      piece = '';
    }
  }
  return [...pieces, piece].map((each) => each.trimEnd());
}

/** Paragraphs; one that is too long gives its lines, then its sentences, then plain lengths. */
function blocksOf(text: string, [boundary, ...finer]: RegExp[]): string[] {
  if (text.length <= SIZE.most) return [text];
  if (boundary) return text.split(boundary).flatMap((block) => blocksOf(block, finer));
  const blocks: string[] = [];
  for (let rest = text; rest; rest = rest.slice(blocks.at(-1)?.length)) blocks.push(head(rest, SIZE.most));
  return blocks;
}
