//! Places in a bundle are shown as places in its sources.

use serde_json::{Value, json};

use crate::support::{Folder, Outcome};

const CART: &str = r#"export function total(prices: number[]): number {
  const sign = "€ 价格 😀";
  if (!prices.length) { console.log("价格 😀"); throw new RangeError(sign); }
  return prices[0];
}
"#;
const MAIN: &str = r#"import { total } from "./cart";

onerror = (_, file, line) => console.log(file, line, performance.now());
setTimeout(() => total([]), 10);
"#;
/// The two, through `esbuild src/main.ts --bundle --minify --charset=utf8 --sourcemap`.
const BUNDLE: &str = r#"(()=>{var m=(n,o,r)=>()=>{if(r)throw r[0];try{return n&&(o=n(n=0)),o}catch(e){throw r=[e],e}};var g=(n,o)=>()=>{try{return o||n((o={exports:{}}).exports,o),o.exports}catch(r){throw o=0,r}};function t(n){let o="€ 价格 😀";if(!n.length)throw console.log("价格 😀"),new RangeError(o);return n[0]}var l=m(()=>{});var u=g(()=>{l();onerror=(n,o,r)=>console.log(o,r,performance.now());setTimeout(()=>t([]),10)});u();})();"#;
const MAPPINGS: &str = "6LAAO,SAASA,EAAMC,EAA0B,CAC9C,IAAMC,EAAO,UACb,GAAI,CAACD,EAAO,OAAU,cAAQ,IAAI,OAAO,EAAS,IAAI,WAAWC,CAAI,EACrE,OAAOD,EAAO,CAAC,CACjB,CAJA,IAAAE,EAAAC,EAAA,QCAA,IAAAC,EAAAC,EAAA,KAAAC,IAEA,QAAU,CAACC,EAAGC,EAAMC,IAAS,QAAQ,IAAID,EAAMC,EAAM,YAAY,IAAI,CAAC,EACtE,WAAW,IAAMC,EAAM,CAAC,CAAC,EAAG,EAAE";

fn map(content: Value) -> Value {
    let (sources, names) = (["../src/cart.ts", "../src/main.ts"], ["name"; 12]);
    json!({ "version": 3, "sources": sources, "sourcesContent": content, "names": names, "mappings": MAPPINGS })
}

fn run(comment: &str, map: &str, options: &str) -> (Outcome, Folder) {
    let bundle = format!("{BUNDLE}\n{comment}\n");
    let folder = Folder::with(&[
        ("src/cart.ts", CART),
        ("src/main.ts", MAIN),
        ("dist/app.js", &bundle),
        ("dist/app.js.map", map),
        ("dist/slow.actions", "latency .map 5000"),
    ]);
    (
        folder.loopglass(format!("run dist/app.js --actions dist/slow.actions {options}").trim()).exits(1),
        folder,
    )
}

const LINK: &str = "//# sourceMappingURL=app.js.map";
/// Columns count bytes, and the line has wider characters before the place.
const THROW: &str = "src/cart.ts:3:59";

#[test]
fn an_error_shows_the_source_from_the_map() {
    let map = map(json!([CART, MAIN])).to_string();
    let escaped: String = map.bytes().map(|byte| format!("%{byte:02x}")).collect();
    let inline = format!("//# sourceMappingURL=data:application/json,{escaped}\n// A licence.");
    for (comment, map) in [(LINK, map.as_str()), (&inline, ""), ("/*@ sourceMappingURL=app.js.map */", &map)]
    {
        let (outcome, _) = run(comment, map, "");
        outcome.says(&format!("({THROW})")).says("new RangeError(sign)").says("src/main.ts:4:18");
    }
}

#[test]
fn a_map_without_content_leads_to_the_file_if_the_site_has_it() {
    let map = map(Value::Null).to_string();
    run(LINK, &map, "--root .").0.says(THROW).says("new RangeError(sign)");
    assert!(!run(LINK, &map, "").0.says("--> src/cart.ts:3:").stderr.contains("RangeError(sign)"));
}

#[test]
fn a_page_cannot_tell_that_its_map_was_read() {
    let (plain, _) = run(LINK, "", "");
    assert!(plain.stdout.contains("http://localhost/app.js 1 10"), "{plain:?}");
    let (traced, folder) = run(LINK, &map(json!([CART, MAIN])).to_string(), "--trace out");
    traced.prints(&plain.stdout);
    let trace = std::fs::read(folder.0.path().join("out")).unwrap();
    let trace = String::from_utf8_lossy(&trace);
    assert!(trace.contains("src/main.ts:4:1") && trace.contains("setTimeout(() => total([]), 10);"));
}

#[test]
fn a_map_that_is_broken_or_missing_leaves_the_generated_place() {
    let with = |key: &str, value: Value| {
        let mut map = map(json!([CART, MAIN]));
        map[key] = value;
        map.to_string()
    };
    let broken = [
        "<html>".into(),
        with("version", json!(4)),
        with("sources", json!([])),
        with("mappings", json!("////////////////////D")),
        with("mappings", json!("AAAA,C")),
        with("mappings", json!("AA+/////H+/////H")),
        with("sourcesContent", json!(["", ""])),
    ];
    let good = with("file", json!("app.js"));
    let links = [
        "//# sourceMappingURL=none.map",
        "//# sourceMappingURL=http://[",
        "`\n//# sourceMappingURL=app.js.map`",
    ];
    for (comment, map) in broken.iter().map(|map| (LINK, map)).chain(links.map(|link| (link, &good))) {
        let (outcome, _) = run(comment, map, "");
        assert_eq!(outcome.says("--> dist/app.js:1:").stderr.matches("error").count(), 1);
    }
}
