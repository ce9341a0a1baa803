//! Pages that once crashed loopglass, and damaged copies of what it parses itself. See `tests/fuzz/README.md`.

mod traces;

use std::{
    env, fs,
    path::Path,
    process::Stdio,
    thread,
    time::{Duration, Instant},
};

use browser::Source;
use fastrand::Rng;
use protocol::{Job, ToBrowser};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::{
    in_process::{InProcess, with_a_page_stack},
    support::{Folder, Outcome, loopglass, repository},
};

/// Far longer than any of these runs takes on a busy machine.
const HANG: Duration = Duration::from_secs(120);

/// Runs the binary in the folder, and fails with `input` in the message if it crashes or hangs.
fn survive(folder: &Folder, arguments: &[&str], input: &str) -> Outcome {
    let log = folder.0.path().join("stderr.txt");
    let mut command = loopglass();
    command.current_dir(folder.0.path()).args(arguments).args(["--until", "2s"]);
    let mut child = command.stdout(Stdio::null()).stderr(fs::File::create(&log).unwrap()).spawn().unwrap();
    let started = Instant::now();
    while child.try_wait().unwrap().is_none() && started.elapsed() < HANG {
        thread::sleep(Duration::from_millis(2));
    }
    child.kill().unwrap();
    let outcome = Outcome {
        code: child.wait().unwrap().code(),
        stdout: String::new(),
        stderr: fs::read_to_string(log).unwrap(),
    };
    let signs = [
        "panicked at",
        "the renderer died",
        "was stuck inside",
        "pictures lack all",
        "pictures lack everything",
    ];
    let has_crashed = signs.iter().any(|sign| outcome.stderr.contains(sign));
    assert!(matches!(outcome.code, Some(0..=3)) && !has_crashed, "{input}\n{outcome:#?}");
    outcome
}

#[test]
fn pages_that_once_crashed_are_painted() {
    let folder = Folder::with::<&str>(&[]);
    for entry in fs::read_dir(repository().join("tests/fuzz/crashes")).unwrap() {
        let page = entry.unwrap().path().display().to_string();
        let outcome = survive(&folder, &["run", &page, "--screenshot", "page.png"], &page);
        assert_eq!(outcome.code, Some(0), "{page}: {outcome:#?}");
        fs::remove_file(folder.0.path().join("page.png")).unwrap();
    }
}

#[test]
fn a_picture_says_what_it_lacks() {
    let page = repository().join("tests/fuzz/crashes/colour-outside-the-palette.html").display().to_string();
    let outcome = survive(&Folder::with::<&str>(&[]), &["run", &page, "--screenshot", "page.png"], &page);
    outcome.exits(0).says("pictures lack text in the page's own fonts");
}

fn seeds() -> std::ops::Range<u64> {
    0..env::var("LOOPGLASS_FUZZ_ROUNDS").map_or(40, |rounds| rounds.parse().unwrap())
}

const NUMBERS: [&str; 14] = [
    "0",
    "1",
    "-1",
    "0.0000001",
    "101",
    "304",
    "65535",
    "2147483647",
    "-2147483648",
    "4294967295",
    "8640000000000000",
    "9223372036854775807",
    "18446744073709551615",
    "1e308",
];
const PIECES: [&str; 14] =
    ["", "\"", "\\", "\n", "\r", "\t", "\0", "+", "é", "😀", "\u{2028}", ":not(", "at 1 ", "%"];

fn pick<'a, T>(rng: &mut Rng, list: &'a [T]) -> &'a T {
    &list[rng.usize(..list.len())]
}

/// Replaces a word or a number, or inserts or removes a few characters.
fn damage_text(rng: &mut Rng, text: &str) -> String {
    let characters: Vec<_> = text.chars().collect();
    let start = rng.usize(..=characters.len());
    let (before, after) = characters.split_at(start);
    let (before, after) = (String::from_iter(before), String::from_iter(after));
    match (rng.u8(..4), after.find(|character: char| character.is_ascii_digit())) {
        (0 | 1, Some(digit)) => {
            let rest = after[digit..].trim_start_matches(|character: char| character.is_ascii_digit());
            format!("{before}{}{}{rest}", &after[..digit], pick(rng, &NUMBERS))
        }
        (2, _) => before + &pick(rng, &PIECES).repeat(*pick(rng, &[1, 1, 5000])) + &after,
        _ => before + &after.chars().skip(rng.usize(1..9)).collect::<String>(),
    }
}

/// Changes one value, mostly for another of its type, so that the damage gets past the JSON parser.
fn damage_json(rng: &mut Rng, value: &mut Value) {
    match value {
        Value::Array(items) if !items.is_empty() => match (rng.u8(..16), rng.usize(..items.len())) {
            (0, index) => drop(items.remove(index)),
            (1, index) => items.insert(rng.usize(..items.len()), items[index].clone()),
            (_, index) => damage_json(rng, &mut items[index]),
        },
        Value::Object(fields) if !fields.is_empty() => {
            // A field is picked as often as it is large.
            let keys = fields.iter().flat_map(|(key, value)| vec![key; value.to_string().split(',').count()]);
            let key = pick(rng, &keys.collect::<Vec<_>>()).to_string();
            match rng.u8(..30) {
                0 => drop(fields.remove(&key)),
                _ => damage_json(rng, &mut fields[&key]),
            }
        }
        Value::Number(_) => *value = pick(rng, &NUMBERS).parse().unwrap(),
        Value::String(text) => *text = damage_text(rng, text),
        _ => *value = pick(rng, &[json!(null), json!(true), json!([]), json!("")]).clone(),
    }
}

/// Gives `run` and `why` damaged copies of `sample` as the file of `option`. Some must be taken, and some refused.
fn survives_damage(target: &str, option: &str, sample: &str, damage: fn(&mut Rng, &str) -> String) {
    let mut refusals = 0;
    for seed in seeds() {
        let text = damage(&mut Rng::with_seed(seed), sample);
        // `why` runs the page many times.
        let command = if seed % 20 == 0 && option != "--schedule" { "why" } else { "run" };
        let (folder, input) = (Folder::with(&[("input", &text)]), format!("seed {seed}: {text}"));
        refusals += u64::from(survive(&folder, &[command, target, option, "input"], &input).code == Some(2));
    }
    assert!((1..seeds().end).contains(&refusals), "{refusals} were refused");
}

fn damage_json_file(rng: &mut Rng, text: &str) -> String {
    if rng.u8(..5) == 0 {
        return damage_text(rng, text);
    }
    let mut value: Value = serde_json::from_str(text).unwrap();
    (0..1 + text.len() / 1000).for_each(|_| damage_json(rng, &mut value));
    value.to_string()
}

fn sample(path: impl AsRef<Path>) -> String {
    fs::read_to_string(repository().join(path)).unwrap()
}

#[test]
fn damaged_actions_are_performed_or_refused() {
    let page = repository().join("tests/fuzz/actions.html").display().to_string();
    survives_damage(&page, "--actions", &sample("tests/fuzz/every-verb.actions"), damage_text);
}

#[test]
fn damaged_schedules_are_replayed_or_refused() {
    let page = repository().join("tests/races/cases/hard-coalesced-quote/buggy.html").display().to_string();
    survives_damage(&page, "--schedule", &sample("tests/races/schedules/version-1.json"), damage_json_file);
}

#[test]
fn damaged_recordings_are_replayed_or_refused() {
    for name in ["version-1", "playwright", "devtools"] {
        let text = sample(format!("tests/recordings/{name}.har"));
        let archive: Value = serde_json::from_str(&text).unwrap();
        let url = archive["log"]["entries"][0]["request"]["url"].as_str().unwrap();
        survives_damage(url, "--replay", &text, damage_json_file);
    }
}

/// Whatever is decoded from a damaged frame can be sent on unchanged. Returns whether anything was.
fn receive_damaged<T: Serialize + DeserializeOwned>(rng: &mut Rng, message: &T) -> bool {
    let mut frame = Vec::new();
    protocol::send(&mut frame, message).unwrap();
    let start = rng.usize(..frame.len());
    let end = frame.len().min(start + rng.usize(..3));
    let longest_number = [[0xff; 9].as_slice(), &[1]].concat();
    let pieces = [vec![], vec![rng.u8(..)], vec![rng.u8(..8)], longest_number];
    frame.splice(start..end, pick(rng, &pieces).clone());
    let length = u32::try_from(frame.len().saturating_sub(4)).unwrap();
    if start >= 4 {
        frame[..4].copy_from_slice(&length.to_le_bytes());
    }
    let Ok(received) = protocol::receive::<T>(&mut frame.as_slice()) else { return false };
    let bytes = protocol::encode(&received).unwrap();
    assert_eq!(protocol::encode(&protocol::decode::<T>(&bytes).unwrap()).unwrap(), bytes);
    true
}

#[test]
fn damaged_messages_are_decoded_or_refused() {
    let (job, reports): (Job, _) = with_a_page_stack(|| {
        let actions = browser::read_actions(&repository().join("tests/fuzz/every-verb.actions")).unwrap();
        let (page, job) =
            InProcess::open(Source::Path(repository().join("tests/fuzz/actions.html")), actions);
        let reports = page.reports(&job);
        (job, reports)
    });
    let messages: Vec<_> = reports.into_iter().map(ToBrowser::Report).collect();
    let mut were_decoded = Vec::new();
    for seed in seeds() {
        let rng = &mut Rng::with_seed(seed);
        were_decoded.extend((0..10).map(|_| receive_damaged(rng, &job)));
        were_decoded.extend(messages.iter().map(|message| receive_damaged(rng, message)));
    }
    assert!(were_decoded.contains(&true) && were_decoded.contains(&false));
}
