// What the page is given. model.rs says what each column means. -1 is no row, or never.

/**
 * @template {string} Column
 * @typedef {Record<Column, number[]> & { length: number }} Table
 */

/**
 * @typedef {{ file: string, line: number, column: number }} Place
 * @typedef {{ url: string, name: string, text: string }} Source
 * @typedef {{ kind: string, message: string, notes: string[], help: string | null, tab?: number | null }} Diagnostic
 * @typedef {{ step: number, place: number, diagnostic: Diagnostic }} Problem
 * @typedef {{ depth: number, tag: string, id: string, nth: number, input: string, text: string }} PageNode
 * @typedef {{ start: number, removed: number, added: PageNode[] }} PageChange
 */

/**
 * @typedef {object} Run
 * @property {string[]} texts
 * @property {string[]} threads
 * @property {number[]} tabs
 * @property {{ name: string, threads: string[] }[]} processes
 * @property {Source[]} sources
 * @property {Place[]} places
 * @property {Table<"time" | "thread" | "kind" | "frame" | "place" | "text">} steps
 * @property {Table<"parent" | "name" | "caller" | "link" | "item">} frames
 * @property {Table<"thread" | "kind" | "title" | "place" | "queue" | "priority" | "due" | "born" | "queued" | "gone" | "link" | "line">} items
 * @property {Table<"text" | "route" | "earlier" | "step">} links
 * @property {Table<"item" | "start" | "end">} bars
 * @property {Table<"from" | "to" | "route" | "text" | "sent" | "arrived" | "step">} messages
 * @property {Table<"step" | "link" | "tab"> & { text: string[], level: string[] }} lines
 * @property {Problem[]} problems
 * @property {[number, PageChange, number][]} page
 * @property {{ paints: Table<"thread" | "step" | "time" | "picture">, pictures: string[], extent: [number, number] }} screen
 */

/**
 * @typedef {{ name: string, home: string, runs: Run[], parting: number | null, departures: string[] }} Picture
 * @typedef {{ order: "guaranteed" | "chromium" | "timing", flip: string | null } | null} Verdict
 * @typedef {{ script: string, html: string, actions: string }} Draft
 * @typedef {{ name: string, title: string, draft: Draft }} Example
 * @typedef {{ mode: "file", picture: Picture, verdicts: Verdict[][] }
 *   | { mode: "target" }
 *   | { mode: "editor", examples: Example[] }} Start
 */

export const NONE = -1;
