//! Style sheets as modules, with CSS Modules' local names. <https://github.com/css-modules/css-modules>

use std::{collections::BTreeMap, path::Path};

use cssparser::{ParseError, Parser, SourcePosition, Token, serialize_identifier};
use protocol::modules::Syntax;
use ring::digest::{SHA1_FOR_LEGACY_USE_ONLY, digest};
use serde_json::json;
use url::Url;

use super::{Project, Purpose, cache::hexadecimal};

/// Each `composes` could otherwise double it.
const LONGEST_COMPOSITION: usize = 4096;

/// Rewrites a sheet so that it can stand in a `<style>` element.
struct Rewriter<'a> {
    /// The path on the site that a link means.
    locate: &'a dyn Fn(&str) -> Option<String>,
    /// `None` unless it is a CSS module.
    rename: Option<&'a dyn Fn(&str) -> String>,
    /// Each local name, with the classes that it stands for.
    names: BTreeMap<String, String>,
    /// The class that the innermost rule's selector ended with.
    last_class: String,
    output: String,
    problem: Option<&'static str>,
}

impl Rewriter<'_> {
    fn local(&mut self, name: &str) {
        let scoped = self.rename.map_or_else(|| name.into(), |rename| rename(name));
        let _ = serialize_identifier(&scoped, &mut self.output);
        self.names.entry(name.into()).or_insert(scoped);
    }

    fn link(&mut self, link: &str) {
        let _ = cssparser::serialize_string((self.locate)(link).as_deref().unwrap_or(link), &mut self.output);
    }

    fn nested(&mut self, input: &mut Parser, is_global: bool, is_link: bool) {
        let parsed = input.parse_nested_block(|input| {
            self.tokens(input, is_global, is_link);
            Ok::<_, ParseError<()>>(())
        });
        // The parser's own limit is all that can fail.
        self.problem = self.problem.or(parsed.err().map(|_| "its blocks nest too deeply"));
    }

    fn compose(&mut self, input: &mut Parser) {
        while let Ok(Token::Ident(name)) = input.next().cloned() {
            if &*name == "from" {
                self.problem = Some("`composes` from another file is not supported");
            }
            let own = || self.rename.map(|rename| rename(&name));
            let classes = self.names.get(&*name).cloned().or_else(own).unwrap_or_default();
            if classes.len() > LONGEST_COMPOSITION {
                return self.problem = Some("`composes` gives a class more than 4,096 characters of names");
            }
            self.names.entry(self.last_class.clone()).or_default().extend([" ", &classes]);
        }
    }

    /// Whether what starts here is a rule's prelude, and not a declaration.
    fn starts_rule(input: &mut Parser) -> bool {
        let start = input.state();
        let end = std::iter::from_fn(|| input.next().ok().cloned())
            .find(|token| matches!(token, Token::Semicolon | Token::CurlyBracketBlock));
        input.reset(&start);
        end == Some(Token::CurlyBracketBlock)
    }

    fn tokens(&mut self, input: &mut Parser, is_all_global: bool, mut is_link: bool) {
        let (mut is_global, mut is_at_start, mut is_in_prelude) = (is_all_global, true, None);
        loop {
            let is_scoped = self.rename.is_some() && !is_global;
            let start: SourcePosition = input.position();
            let Ok(token) = input.next_including_whitespace_and_comments().cloned() else { return };
            let text = input.slice_from(start);
            let mut word = |is_it: &dyn Fn(&Token) -> bool| {
                input
                    .try_parse(|input| {
                        input.next_including_whitespace().ok().filter(|token| is_it(token)).cloned().ok_or(())
                    })
                    .ok()
            };
            let is_switch = |name: &str| matches!(name, "global" | "local");
            match &token {
                Token::Delim('.')
                    if is_scoped
                        && let Some(Token::Ident(name)) = word(&|token| matches!(token, Token::Ident(_))) =>
                {
                    self.output.push('.');
                    self.local(&name);
                    self.last_class = name.to_string();
                }
                Token::Colon
                    if self.rename.is_some()
                        && let Some(switch) = word(
                            &|token| matches!(token, Token::Ident(name) | Token::Function(name) if is_switch(name)),
                        ) =>
                {
                    match switch {
                        Token::Function(name) => self.nested(input, &*name == "global", false),
                        switch => is_global = switch == Token::Ident("global".into()),
                    }
                }
                Token::Ident(name)
                    if is_scoped
                        && is_at_start
                        && &**name == "composes"
                        && word(&|token| *token == Token::Colon).is_some() =>
                {
                    self.compose(input);
                    continue;
                }
                Token::IDHash(name)
                    if is_scoped && *is_in_prelude.get_or_insert_with(|| Self::starts_rule(input)) =>
                {
                    self.output.push('#');
                    self.local(name);
                }
                Token::UnquotedUrl(link) => {
                    self.output.push_str("url(");
                    self.link(link);
                    self.output.push(')');
                }
                Token::QuotedString(link) if is_link => self.link(link),
                Token::Function(_)
                | Token::ParenthesisBlock
                | Token::SquareBracketBlock
                | Token::CurlyBracketBlock => {
                    self.output.push_str(text);
                    let is_rule = token == Token::CurlyBracketBlock;
                    self.nested(input, is_global && !is_rule, text.eq_ignore_ascii_case("url("));
                    self.output.push(if is_rule {
                        '}'
                    } else if text == "[" {
                        ']'
                    } else {
                        ')'
                    });
                }
                _ => self.output.push_str(text),
            }
            if matches!(token, Token::Comma | Token::CurlyBracketBlock) {
                is_global = is_all_global;
            }
            if !matches!(token, Token::WhiteSpace(_) | Token::Comment(_)) {
                is_link = text.eq_ignore_ascii_case("@import");
                is_at_start = matches!(token, Token::Semicolon | Token::CurlyBracketBlock);
                is_in_prelude = is_in_prelude.filter(|_| !is_at_start);
            }
        }
    }
}

fn camel_case(name: &str) -> String {
    let mut words = name.split('-');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| {
        let (initial, rest) = word.split_at(word.ceil_char_boundary(1));
        name + &initial.to_uppercase() + rest
    })
}

impl Project {
    /// As in Vite, a link that names no file beside the sheet may name a package or an alias.
    fn locate(&self, sheet: &Url, link: &str) -> Option<String> {
        let beside =
            sheet.join(link).ok().filter(|url| url.origin() == sheet.origin() && !link.starts_with('#'))?;
        let resolved =
            || self.resolve(sheet, link, Syntax::Import).ok()?.filter(|url| url.origin() == sheet.origin());
        let url = self.access.file_at(&beside).is_none().then(resolved).flatten().unwrap_or(beside);
        Some(url[url::Position::BeforePath..].into())
    }

    pub(super) fn style_module(
        &self,
        path: &Path,
        url: &Url,
        text: &str,
        is_inline: bool,
    ) -> Result<String, String> {
        let (config, file) = (self.config(), path.to_string_lossy());
        let (stem, extension) = file.rsplit_once('.').unwrap_or_default();
        // Vitest's own, so that snapshots match.
        let hash =
            hexadecimal(&digest(&SHA1_FOR_LEGACY_USE_ONLY, config.name_of(path).as_bytes()).as_ref()[..3]);
        let (prefix, suffix) =
            if config.settings.keeps_class_names { ("", String::new()) } else { ("_", format!("_{hash}")) };
        let is_module = stem.ends_with(".module");

        if self.purpose != Purpose::Page && !is_inline && !config.processes_style(&file) {
            let names =
                format!("new Proxy({{}}, {{ get: (_, name) => `{prefix}${{String(name)}}{suffix}` }})");
            return Ok(format!("export default {};", if is_module { &names } else { "''" }));
        }
        if extension != "css" {
            return Err(format!("a .{extension} file needs a preprocessor, and loopglass runs none"));
        }
        let rename = |name: &str| format!("{prefix}{name}{suffix}");
        let mut rewriter = Rewriter {
            locate: &|link| self.locate(url, link),
            rename: is_module.then_some(&rename),
            names: BTreeMap::new(),
            last_class: String::new(),
            output: String::new(),
            problem: None,
        };
        rewriter.tokens(&mut Parser::new(text), false, false);
        let Rewriter { mut names, output, problem, .. } = rewriter;
        problem.map_or(Ok(()), Err)?;
        let sheet = json!(output);
        if is_inline {
            return Ok(format!("export default {sheet};"));
        }
        if config.settings.has_camel_case_classes {
            names.extend(names.clone().into_iter().map(|(name, classes)| (camel_case(&name), classes)));
        }
        let mut code = format!(
            "const style = document.createElement('style');\nstyle.textContent = {sheet};\ndocument.head.append(style);\n\
             export default {};\n",
            if is_module { json!(names) } else { json!("") }
        );
        for (index, (name, classes)) in names.iter().enumerate().filter(|(_, (name, _))| *name != "default") {
            code += &format!(
                "const name{index} = {}; export {{ name{index} as {} }};\n",
                json!(classes),
                json!(name)
            );
        }
        Ok(code)
    }
}
