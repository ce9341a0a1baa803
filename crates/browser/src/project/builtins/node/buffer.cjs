// https://nodejs.org/api/buffer.html

const { atob, btoa, Blob, File, TextDecoder, TextEncoder } = globalThis;

/** @type {(bytes: Uint8Array | Uint16Array, mask?: number) => string} */
const toUnits = (bytes, mask = 0xffff) => Array.from(bytes, (unit) => String.fromCharCode(unit & mask)).join("");
const fromUnits = (/** @type {string} */ text) => text.split("").map((unit) => unit.charCodeAt(0));

/** @param {string} text */
function fromBase64(text) {
  const digits = text.split("=")[0].replaceAll("-", "+").replaceAll("_", "/").replace(/[^A-Za-z0-9+/]/g, "");
  return fromUnits(atob(digits.length % 4 === 1 ? digits.slice(0, -1) : digits));
}

/** @type {Record<string, [(text: string) => ArrayLike<number>, (bytes: Uint8Array) => string]>} */
const CODECS = {
  utf8: [(text) => new TextEncoder().encode(text), (bytes) => new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes)],
  latin1: [fromUnits, toUnits],
  ascii: [fromUnits, (bytes) => toUnits(bytes, 0x7f)],
  utf16le: [
    (text) => new Uint8Array(new Uint16Array(fromUnits(text)).buffer),
    (bytes) => toUnits(new Uint16Array(new Uint8Array(bytes).buffer, 0, bytes.length >> 1)),
  ],
  hex: [
    (text) => (text.match(/[\da-f]{2}/giy) ?? []).map((pair) => parseInt(pair, 16)),
    (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join(""),
  ],
  base64: [fromBase64, (bytes) => btoa(toUnits(bytes))],
  base64url: [fromBase64, (bytes) => btoa(toUnits(bytes)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")],
};
Object.assign(CODECS, { binary: CODECS.latin1, ucs2: CODECS.utf16le });

const findCodec = (/** @type {unknown} */ name) => Object.entries(CODECS).find(([known]) => known === String(name).toLowerCase().replace("-", ""))?.[1];

/** @param {string} [name] */
function codec(name) {
  const found = findCodec(name ?? "utf8");
  if (found) return found;
  throw Object.assign(new TypeError(`Unknown encoding: ${name}`), { code: "ERR_UNKNOWN_ENCODING" });
}

/** @type {any} Its static members differ from a typed array's. */
const Base = Uint8Array;

class Buffer extends Base {
  /** @type {(source: any, second?: any, length?: number) => any} */
  static from(source, second, length) {
    if (typeof source === "string") return create(codec(second)[0](source));
    if (source instanceof ArrayBuffer) return create(source, second, length);
    if (typeof source === "object" && source !== null) return create(source.type === "Buffer" ? source.data : source);
    throw new TypeError("The first argument must be of type string or an instance of Buffer, ArrayBuffer, or Array.");
  }

  /** @type {(size: number, fill?: unknown, encoding?: string) => any} */
  static alloc = (size, fill = 0, encoding) => create(size).fill(fill, 0, size, encoding);
  static allocUnsafe = (/** @type {number} */ size) => create(size);
  static isBuffer = (/** @type {unknown} */ value) => value instanceof Buffer;
  static isEncoding = (/** @type {unknown} */ name) => findCodec(name) !== undefined;
  /** @type {(value: any, encoding?: string) => number} */
  static byteLength = (value, encoding) => (typeof value === "string" ? codec(encoding)[0](value).length : value.byteLength);

  /** @type {(a: any, b: any) => number} */
  static compare(a, b) {
    for (let i = 0; i < a.length && i < b.length; i++) if (a[i] !== b[i]) return Math.sign(a[i] - b[i]);
    return Math.sign(a.length - b.length);
  }

  /** @type {(list: Uint8Array[], length?: number) => any} */
  static concat(list, length = list.reduce((sum, part) => sum + part.length, 0)) {
    const whole = create(length);
    list.reduce((offset, part) => offset + Buffer.prototype.copy.call(part, whole, offset), 0);
    return whole;
  }

  /** @type {(encoding?: string, start?: number, end?: number) => string} */
  toString(encoding, start = 0, end) {
    return codec(encoding)[1](this.subarray(Math.max(start, 0), end));
  }

  toJSON() {
    return { type: "Buffer", data: Array.from(this.values()) };
  }

  /** @param {Uint8Array} other */
  equals(other) {
    return Buffer.compare(this, other) === 0;
  }

  /** @param {Uint8Array} other */
  compare(other) {
    return Buffer.compare(this, other);
  }

  /** @type {(start?: number, end?: number) => Buffer} It shares its memory, unlike a typed array's. */
  slice(start, end) {
    return this.subarray(start, end);
  }

  /** @type {(this: any, target: any, offset?: number, start?: number, end?: number) => number} */
  copy(target, offset = 0, start = 0, end) {
    const part = this.subarray(start, end).subarray(0, Math.max(target.length - offset, 0));
    if (part.length > 0) target.set(part, offset);
    return part.length;
  }

  /** @type {(text: string, ...rest: any[]) => number} */
  write(text, ...rest) {
    const encoding = typeof rest.at(-1) === "string" ? rest.pop() : undefined;
    return Buffer.from(text, encoding).copy(this, rest[0], 0, rest[1]);
  }

  /** @type {(value: any, ...rest: any[]) => this} */
  fill(value, ...rest) {
    const encoding = typeof rest.at(-1) === "string" ? rest.pop() : undefined;
    if (typeof value === "number") return super.fill(value, rest[0], rest[1]);
    const [pattern, part] = [Buffer.from(value, encoding), this.subarray(rest[0], rest[1])];
    for (let i = 0; i < part.length; i++) part[i] = pattern[i % pattern.length];
    return this;
  }

  /** @type {(value: any, offset?: any, encoding?: string) => number} */
  indexOf(value, offset = 0, encoding) {
    if (typeof offset === "string") return this.indexOf(value, 0, offset);
    if (typeof value === "number") return super.indexOf(value & 0xff, offset);
    const start = offset < 0 ? this.length + offset : offset;
    return this.toString("latin1").indexOf(Buffer.from(value, encoding).toString("latin1"), start);
  }

  /** @type {(value: any, offset?: any, encoding?: string) => boolean} */
  includes(value, offset, encoding) {
    return this.indexOf(value, offset, encoding) >= 0;
  }
}

/** @type {(...rest: any[]) => any} */
const create = (...rest) => Reflect.construct(Buffer, rest);

const NUMBERS = { Int8: 1, UInt8: 1, Int16: 2, UInt16: 2, Int32: 4, UInt32: 4, BigInt64: 8, BigUInt64: 8, Float: 4, Double: 8 };
for (const [type, size] of Object.entries(NUMBERS)) {
  const inView = { Float: "Float32", Double: "Float64" }[type] ?? type.replace("UInt", "Uint");
  /** @type {(buffer: any) => any} */
  const view = (buffer) => new DataView(buffer.buffer, buffer.byteOffset, buffer.length);
  for (const order of size === 1 ? [""] : ["LE", "BE"]) {
    for (const name of new Set([type + order, type.replace("UInt", "Uint") + order])) {
      Buffer.prototype[`read${name}`] = function (offset = 0) {
        return view(this)[`get${inView}`](offset, order === "LE");
      };
      Buffer.prototype[`write${name}`] = function (/** @type {number} */ value, offset = 0) {
        view(this)[`set${inView}`](offset, value, order === "LE");
        return offset + size;
      };
    }
  }
}

module.exports = { Blob, Buffer, File, atob, btoa };
