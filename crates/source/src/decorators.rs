//! Supplies the functions that compiled decorators call, which oxc expects to find in an npm package.

use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_ast_visit::VisitMut;
use oxc_parser::Parser;
use oxc_span::{SPAN, SourceType, Span};

pub(crate) fn prepend_runtime<'a>(allocator: &'a Allocator, program: &mut Program<'a>) {
    let mut runtime =
        Parser::new(allocator, include_str!("decorators.js"), SourceType::script()).parse().program;
    Unmap.visit_program(&mut runtime);
    program.body.splice(0..0, runtime.body);
}

/// Spans into the runtime's text would be mapped as if they were in the user's.
struct Unmap;

impl VisitMut<'_> for Unmap {
    fn visit_span(&mut self, span: &mut Span) {
        *span = SPAN;
    }
}
