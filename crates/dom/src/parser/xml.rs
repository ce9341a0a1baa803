//! XML parsing. Only xml5ever's tokenizer is used: its tree builder drops `xmlns` attributes and
//! forgives unclosed elements, both of which pages can see.
//!
//! Departures that come with the tokenizer: a doctype's name is lower-cased and an internal subset is
//! skipped, an empty CDATA section makes no node, and a bare `&` is accepted.

use std::cell::{Cell, RefCell};

use html5ever::tokenizer::BufferQueue;
use rustc_hash::FxHashMap;
use xml5ever::tokenizer::{ProcessResult, Tag, TagKind, Token, TokenSink, XmlTokenizer, XmlTokenizerOpts};

use super::Script;
use super::host::{NewElement, ParserHost, insert_leaf, insert_text, place};
use crate::{Doctype, Namespace, NodeData, NodeId, Prefix, QualName, names, ns};

/// Why a text is not well-formed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("error on line {line}: {message}")]
pub struct XmlError {
    pub line: usize,
    pub message: String,
}

/// Parses into `root`, an empty document or fragment, up to the first error. The namespaces in scope
/// at `context` apply. It doesn't stop at scripts, and reads no DTD.
pub fn parse_xml<H: ParserHost>(
    host: H,
    root: NodeId,
    context: Option<NodeId>,
    xml: &str,
) -> Result<(), XmlError> {
    let parser = XmlParser::new(host, root, context, xml);
    while parser.resume()?.is_some() {}
    Ok(())
}

/// [`parse_xml`], stopping after each script element.
pub struct XmlParser<H: ParserHost, T> {
    tokenizer: XmlTokenizer<Tokens<H>>,
    text: T,
    /// How much of the text has been read; `None` once it has ended.
    position: Cell<Option<usize>>,
}

impl<H: ParserHost, T: AsRef<str>> XmlParser<H, T> {
    pub fn new(host: H, root: NodeId, context: Option<NodeId>, text: T) -> Self {
        let is_document = host.with_tree(|tree| tree.document(root).is_some());
        let (open, namespaces, cdata, script, error) = Default::default();
        let builder = Builder {
            host,
            root,
            context,
            is_document,
            open,
            namespaces,
            cdata,
            line: 1,
            script,
            error,
            has_read_tag: false,
        };
        let options = XmlTokenizerOpts { discard_bom: false, ..Default::default() };
        Self { tokenizer: XmlTokenizer::new(Tokens(builder.into()), options), text, position: Some(0).into() }
    }

    /// `None` at the end, after an error, and if called from one of the host's methods.
    pub fn resume(&self) -> Result<Option<Script<H::Handle>>, XmlError> {
        let (text, queue) = (self.text.as_ref(), BufferQueue::default());
        while let Some(start) = self.position.take() {
            // The tokenizer reports a CDATA section as plain text, so a piece ends wherever one may start or end.
            let end = text[start..].find(['\n', '>', '[']).map_or(text.len(), |offset| start + offset + 1);
            let subset = internal_subset(text, end);
            if start == end {
                self.tokenizer.end();
            } else {
                queue.push_back(text[start..end - usize::from(subset.is_some())].into());
                let _ = self.tokenizer.feed(&queue);
            }
            let (mut builder, read) = (self.tokenizer.sink.0.borrow_mut(), &text[..end]);
            if std::mem::take(&mut builder.has_read_tag)
                && !read.rsplit('<').next().is_some_and(is_well_formed_tag)
            {
                builder.error = Some("an attribute needs a quoted value without '<'".into());
            }
            if let Some(message) = builder.error.take() {
                return Err(XmlError { line: builder.line as usize, message });
            }
            if start == end {
                break;
            } else if read.ends_with(CDATA_START) {
                builder.cdata.get_or_insert_default();
            } else if read.ends_with(CDATA_END) {
                builder.finish_cdata();
            }
            builder.line += u64::from(read.ends_with('\n'));
            self.position.set(Some(end + subset.unwrap_or(0)));
            if builder.script.is_some() {
                return Ok(builder.script.take());
            }
        }
        Ok(None)
    }
}

const CDATA_START: &str = "<![CDATA[";
const CDATA_END: &str = "]]>";

/// If a doctype's internal subset starts at `start`, its length with the closing bracket.
fn internal_subset(text: &str, start: usize) -> Option<usize> {
    let (before, rest) = (text[..start].strip_suffix('[')?, &text[start..]);
    let declaration = before.rsplit(['<', '>', '[']).next()?;
    let mut ends = rest.match_indices(']').map(|(index, _)| index + 1);
    declaration
        .starts_with("!DOCTYPE")
        .then(|| ends.find(|&end| rest[end..].trim_start().starts_with('>')))?
}

/// Whether what follows the `<` of a tag is a name and then `name="value"` pairs, which the tokenizer doesn't insist on.
fn is_well_formed_tag(tag: &str) -> bool {
    fn after_attribute(text: &str) -> Option<&str> {
        let name = text.strip_prefix(char::is_whitespace)?.trim_start();
        let value =
            name.trim_start_matches(names::is_xml_name_char).trim_start().strip_prefix('=')?.trim_start();
        let quote = value.chars().next().filter(|quote| matches!(quote, '"' | '\''))?;
        Some(value[1..].split_once(quote)?.1)
    }
    let after_name = tag.trim_start_matches(names::is_xml_name_char);
    let rest = std::iter::successors(Some(after_name), |rest| after_attribute(rest)).last();
    rest.is_some_and(|rest| matches!(rest.trim_start(), ">" | "/>"))
}

struct OpenElement<T> {
    handle: T,
    name: QualName,
    declared: Vec<Option<Prefix>>,
    line: u64,
}

struct Builder<H: ParserHost> {
    host: H,
    root: NodeId,
    context: Option<NodeId>,
    is_document: bool,
    open: Vec<OpenElement<H::Handle>>,
    /// The bindings of each prefix, innermost last.
    namespaces: FxHashMap<Option<Prefix>, Vec<Namespace>>,
    cdata: Option<String>,
    line: u64,
    /// One that has just ended.
    script: Option<Script<H::Handle>>,
    error: Option<String>,
    has_read_tag: bool,
}

struct Tokens<H: ParserHost>(RefCell<Builder<H>>);

impl<H: ParserHost> TokenSink for Tokens<H> {
    type Handle = ();

    fn process_token(&self, token: Token) -> ProcessResult<()> {
        let mut builder = self.0.borrow_mut();
        builder.has_read_tag |= matches!(&token, Token::Tag(tag) if !tag.attrs.is_empty());
        if builder.error.is_none() {
            builder.error = builder.token(token).err();
        }
        ProcessResult::Continue
    }
}

impl<H: ParserHost> Builder<H> {
    fn parent(&self) -> NodeId {
        let node = self.open.last().map_or(self.root, |element| self.host.node(&element.handle));
        self.host.with_tree(|tree| tree.template_contents(node)).unwrap_or(node)
    }

    fn is_at_document_level(&self) -> bool {
        self.is_document && self.open.is_empty()
    }

    fn has_root_element(&self) -> bool {
        self.host.with_tree(|tree| tree.first_element_child(self.root).is_some())
    }

    fn leaf(&self, data: NodeData) {
        insert_leaf(&self.host, self.parent(), data, None);
    }

    fn finish_cdata(&mut self) {
        if let Some(data) = self.cdata.take().filter(|data| !data.is_empty()) {
            self.leaf(NodeData::CdataSection(data));
        }
    }

    fn token(&mut self, token: Token) -> Result<(), String> {
        if !matches!(token, Token::Characters(_)) {
            // What looked like the start of a section was inside a comment or the like.
            self.cdata = None;
        }
        match token {
            Token::Characters(text) if self.is_at_document_level() => {
                if !text.trim_ascii().is_empty() {
                    return Err("Text outside the root element".into());
                }
            }
            Token::Characters(text) => match &mut self.cdata {
                Some(data) => data.push_str(&text),
                None => insert_text(&self.host, self.parent(), &text, None),
            },
            Token::Tag(tag) if matches!(tag.kind, TagKind::StartTag | TagKind::EmptyTag) => {
                self.start_tag(tag)?
            }
            Token::Tag(tag) => self.end_tag(&tag.name)?,
            Token::Comment(data) => self.leaf(NodeData::Comment(data.into())),
            Token::ProcessingInstruction(pi) if &*pi.target == "xml" => {}
            Token::ProcessingInstruction(pi) => {
                self.leaf(NodeData::ProcessingInstruction { target: pi.target.into(), data: pi.data.into() });
            }
            Token::Doctype(_) if !self.is_document || self.has_root_element() => {
                return Err("Misplaced doctype".into());
            }
            Token::Doctype(doctype) => {
                let [name, public_id, system_id] = [doctype.name, doctype.public_id, doctype.system_id]
                    .map(|part| part.unwrap_or_default().into());
                self.leaf(NodeData::Doctype(Doctype { name, public_id, system_id }.into()));
            }
            Token::ParseError(message) => return Err(message.into()),
            Token::NullCharacter => return Err("Null character".into()),
            Token::EndOfFile if !self.open.is_empty() => {
                return Err("Premature end of data in an element".into());
            }
            Token::EndOfFile if self.is_document && !self.has_root_element() => {
                return Err("Document is empty".into());
            }
            Token::EndOfFile => {}
        }
        Ok(())
    }

    fn start_tag(&mut self, mut tag: Tag) -> Result<(), String> {
        if self.is_at_document_level() && self.has_root_element() {
            return Err("Extra content at the end of the document".into());
        }
        let mut declared = Vec::new();
        for attribute in tag.attrs.iter().filter(|attribute| is_declaration(&attribute.name)) {
            let prefix = attribute.name.prefix.as_ref().map(|_| Prefix::from(&*attribute.name.local));
            self.namespaces.entry(prefix.clone()).or_default().push((*attribute.value).into());
            declared.push(prefix);
        }
        // The tokenizer puts the declarations first, as Chromium does, but backwards.
        tag.attrs[..declared.len()].reverse();
        let attributes = tag.attrs.into_iter().map(|a| Ok((self.resolve(a.name, true)?, a.value.into())));
        let parent = self.parent();
        let handle = self.host.create_element(NewElement {
            document: self.host.with_tree(|tree| tree.node_document(parent)),
            name: self.resolve(tag.name.clone(), false)?,
            attributes: attributes.collect::<Result<_, String>>()?,
            form: None,
            line: self.line,
        });
        place(&self.host, parent, self.host.node(&handle), None);
        self.open.push(OpenElement { handle, name: tag.name.clone(), declared, line: self.line });
        if tag.kind == TagKind::EmptyTag { self.end_tag(&tag.name) } else { Ok(()) }
    }

    fn end_tag(&mut self, name: &QualName) -> Result<(), String> {
        let element = self.open.pop_if(|element| element.name == *name);
        let element = element.ok_or_else(|| format!("Unexpected end tag: {}", names::qualified(name)))?;
        for prefix in &element.declared {
            self.namespaces.get_mut(prefix).and_then(Vec::pop);
        }
        self.host.finish_element(self.host.node(&element.handle));
        self.script =
            (&*name.local == "script").then(|| Script { element: element.handle, line: element.line });
        Ok(())
    }

    fn resolve(&self, mut name: QualName, is_attribute: bool) -> Result<QualName, String> {
        if !names::is_xml_name(&names::qualified(&name)) || name.local.contains(':') {
            return Err(format!("Invalid name: {}", names::qualified(&name)));
        }
        let prefix = name.prefix.as_deref();
        name.ns = match prefix {
            _ if is_attribute && is_declaration(&name) => ns!(xmlns),
            None if is_attribute => ns!(),
            Some("xml") => ns!(xml),
            _ => {
                let declared =
                    self.namespaces.get(&name.prefix).and_then(|bindings| bindings.last()).cloned();
                let inherited = || {
                    self.host.with_tree(|tree| tree.locate_namespace(self.context?, prefix).map(Into::into))
                };
                declared.or_else(inherited).unwrap_or_default()
            }
        };
        match prefix {
            Some(prefix) if name.ns == ns!() => Err(format!("Namespace prefix {prefix} is not defined")),
            _ => Ok(name),
        }
    }
}

fn is_declaration(name: &QualName) -> bool {
    name.prefix.as_deref().unwrap_or(&name.local) == "xmlns"
}
