//! [`@import` rules](https://drafts.csswg.org/css-cascade/#at-import).

use cssparser::{Delimiter, ParseError, Parser, Token};

pub struct Import {
    pub url: String,
    /// The `@layer` statements between it and the import before.
    pub layers_before: String,
    /// The preludes of the rules that its layer and conditions amount to, outermost first.
    wrappers: Vec<String>,
}

impl Import {
    /// Some CSS, as it applies when this rule imports it.
    pub fn wrap(&self, css: &str) -> String {
        let opening: String = self.wrappers.iter().flat_map(|prelude| [prelude, "{"]).collect();
        [&opening, css, &"}".repeat(self.wrappers.len())].concat()
    }

    pub fn is_unconditional(&self) -> bool {
        self.wrappers.is_empty()
    }

    fn parse(input: &mut Parser) -> Result<Self, ParseError<()>> {
        let url = input.expect_url_or_string()?.to_string();
        let mut argument = |name: &str| {
            let read = |input: &mut Parser| {
                input.expect_function_matching(name)?;
                input.parse_nested_block(rest)
            };
            input
                .try_parse(read)
                .or_else(|_| {
                    input.try_parse(|input| input.expect_ident_matching(name).map(|()| String::new()))
                })
                .ok()
        };
        let layer = argument("layer").map(|name| format!("@layer {name}"));
        let supports = argument("supports").map(|condition| format!("@supports ({condition})"));
        let media = Some(rest(input)?).filter(|list| !list.is_empty()).map(|list| format!("@media {list}"));
        Ok(Self {
            url,
            layers_before: String::new(),
            wrappers: [media, supports, layer].into_iter().flatten().collect(),
        })
    }
}

fn rest(input: &mut Parser) -> Result<String, ParseError<()>> {
    let start = input.position();
    input.expect_no_error_token()?;
    Ok(input.slice_from(start).trim_ascii().into())
}

/// They come before nearly all other rules, so the rest is not read.
pub fn leading_imports(css: &str) -> Vec<Import> {
    let (mut input, mut imports, mut layers) = (Parser::new(css), Vec::new(), String::new());
    while let Ok(Token::AtKeyword(name)) = input.next().cloned() {
        let ends = Delimiter::Semicolon | Delimiter::CurlyBracketBlock;
        match &*name.to_ascii_lowercase() {
            "import" => {
                let import = input.parse_until_before(ends, Import::parse);
                imports.extend(
                    import.map(|import| Import { layers_before: std::mem::take(&mut layers), ..import }),
                );
            }
            "layer" => {
                layers.extend(input.parse_until_before(ends, rest).map(|names| format!("@layer {names};")))
            }
            _ => drop(input.parse_until_before(ends, rest)),
        }
        if input.next() != Ok(&Token::Semicolon) {
            break;
        }
    }
    imports
}
