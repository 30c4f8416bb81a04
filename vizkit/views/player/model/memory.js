/** What a byte is. These match vizkit.isa.Mark, but a tensor that came with data starts DEFINED. */
export const Mark = { FRESH: 0, DEFINED: 1, PADDING: 2, UNDEFINED: 3, OUTSIDE: 4 };
export const NOBODY = -1;

const PAGE_BITS = 12;
export const PAGE_BYTES = 1 << PAGE_BITS;

/** A few kilobytes of a memory, with what is known about each byte. */
export class Page {
  /** @param {number} mark */
  constructor(mark) {
    this.bytes = new Uint8Array(PAGE_BYTES);
    this.view = new DataView(this.bytes.buffer);
    this.mark = new Uint8Array(PAGE_BYTES);
    /** One more than the dtype that the byte was written as, or 0 where the scene does not carry its value. */
    this.dtype = new Uint8Array(PAGE_BYTES);
    this.writer = new Int16Array(PAGE_BYTES);
    this.reader = new Int16Array(PAGE_BYTES);
    this.clear(mark);
  }

  /** @param {number} mark */
  clear(mark) {
    this.mark.fill(mark);
    this.dtype.fill(0);
    this.writer.fill(NOBODY);
    this.reader.fill(NOBODY);
  }
}

const OUTSIDE = new Page(Mark.OUTSIDE);

/** A GM tensor or one block's UB. Pages are made on first touch, so a huge tensor costs what the kernel used of it. */
export class Memory {
  /** @param {number} size @param {number} mark */
  constructor(size, mark) {
    this.size = size;
    this.initialMark = mark;
    /** @type {Map<number, Page>} */
    this.pages = new Map();
    /** @type {Page | undefined} */
    this.blank = undefined;
    /** Patches applied so far. The same number always means the same contents. */
    this.applied = 0;
  }

  reset() {
    for (const page of this.pages.values()) page.clear(this.initialMark);
    this.applied = 0;
  }

  /** The page to read an address from, at `address % PAGE_BYTES`. @param {number} address */
  pageAt(address) {
    if (address < 0 || address >= this.size) return OUTSIDE;
    this.blank ??= new Page(this.initialMark);
    return this.pages.get(address >> PAGE_BITS) ?? this.blank;
  }

  /** The dtype that a byte was written as, or -1. @param {number} address */
  writtenAs(address) {
    return this.pageAt(address).dtype[address & (PAGE_BYTES - 1)] - 1;
  }

  /**
   * Visit each page under a range, to change it.
   * @param {number} start @param {number} length
   * @param {(page: Page, from: number, to: number, done: number) => void} change
   */
  edit(start, length, change) {
    for (let done = 0; done < length; ) {
      const number = (start + done) >> PAGE_BITS;
      const from = (start + done) % PAGE_BYTES;
      const to = Math.min(PAGE_BYTES, from + length - done);
      const page = this.pages.get(number) ?? new Page(this.initialMark);
      this.pages.set(number, page);
      change(page, from, to, done);
      done += to - from;
    }
  }
}
