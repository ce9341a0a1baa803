//! `--routes`

use std::fs;

use crate::support::Folder;

const COUNTER: &str = "let count: number = 0;
export default async function (request: Request) {
    if (!request.url.endsWith('/count')) return;
    if (request.method == 'PUT') count = await request.json();
    if (request.headers.has('slow')) await new Promise((resolve) => setTimeout(resolve, 500));
    return Response.json(count);
}";

#[test]
fn routes_keep_state_take_time_and_leave_the_rest_to_the_site() {
    let page = "const json = async (...request) => (await fetch(...request)).json();
        console.log(await json('count'), await json('count', { method: 'PUT', body: '5' }), await json('file.json'));
        setTimeout(() => console.log('timer'), 400);
        console.log(await json('https://api.test/count', { headers: { slow: 1 } }))";
    let folder = Folder::with(&[("page.mjs", page), ("routes.ts", COUNTER), ("file.json", "7")]);
    let outcome = folder.loopglass("run page.mjs --routes routes.ts").exits(0).prints("0 5 7\ntimer\n5\n");
    assert_eq!(outcome.stderr, "");
}

#[test]
fn explore_finds_a_lost_update_and_saves_the_routes_in_the_schedule() {
    let page = |second: &str| {
        format!(
            "<body><script type=module>
            const read = async () => (await fetch('count')).json();
            const add = async () => fetch('count', {{ method: 'PUT', body: await read() + 1 }});
            const first = add();
            await {second};
            await Promise.all([first, add()]);
            console.log(document.body.textContent = await read())</script>"
        )
    };
    let (buggy, fixed) = (page("new Promise((resolve) => setTimeout(resolve, 100))"), page("first"));
    let folder = Folder::with(&[("buggy.html", &*buggy), ("fixed.html", &fixed), ("routes.ts", COUNTER)]);
    // If state were kept from one run to the next, this would differ each time.
    folder.loopglass("explore fixed.html --routes routes.ts --jobs 1 --runs 50").exits(0);
    let found = folder.loopglass("explore buggy.html --routes routes.ts --first").exits(1);
    let schedule =
        found.stdout.split_whitespace().find(|word| word.starts_with("loopglass-schedules/")).unwrap();
    fs::remove_file(folder.0.path().join("routes.ts")).unwrap();
    folder.loopglass(&format!("run buggy.html --schedule {schedule}")).exits(0).prints("1\n");
}

#[test]
fn faults_in_the_routes_are_reported() {
    for (routes, code, message) in [
        ("export default () => {\n missing() }", 1, "routes.js:2"),
        ("export default (", 1, "routes.js:1"),
        ("export default 1", 1, "not a function"),
        ("export default () => 'text'", 1, "neither a Response"),
        ("export default () => new Promise(() => {})", 0, "stopped without answering"),
        ("export default () => { for (;;); }", 3, "--task-limit"),
    ] {
        let folder = Folder::with(&[("page.js", "fetch('a').catch(() => {})"), ("routes.js", routes)]);
        folder.loopglass("run page.js --routes routes.js --task-limit 50ms").exits(code).says(message);
    }
}
