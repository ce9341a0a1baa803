//! The guide shows what its examples are and what they print.

use std::fs;

use crate::support::{Case, repository};

#[test]
fn the_guide_holds_each_example_and_its_output() {
    let guide = fs::read_to_string(repository().join("docs/event-loop.md")).unwrap();
    let examples = Case::examples();
    assert_eq!(guide.matches("](../examples/").count(), examples.len());
    for example in examples {
        let (source, language) =
            (fs::read_to_string(&example.path).unwrap(), example.path.extension().unwrap().display());
        let (_title, code) = source.split_once('\n').unwrap();
        assert!(
            guide.contains(&format!("```{language}\n{code}```\n\n```text\n{}```", example.expected)),
            "{}",
            example.name
        );
        example.run("run", &[]).exits(0).prints(&example.expected);
    }
}
