use oxc_span::SourceType;

/// The syntax that a file is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    JavaScript,
    TypeScript,
    Jsx,
    Tsx,
}

impl Language {
    /// Goes by the extension, in any case. An unknown one means JavaScript.
    pub fn of_path(path: &str) -> Language {
        let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
        match extension.to_ascii_lowercase().as_str() {
            "ts" | "mts" | "cts" => Language::TypeScript,
            "tsx" => Language::Tsx,
            "jsx" => Language::Jsx,
            _ => Language::JavaScript,
        }
    }

    pub fn has_jsx(self) -> bool {
        matches!(self, Language::Jsx | Language::Tsx)
    }

    pub(crate) fn as_script(self) -> SourceType {
        let has_types = matches!(self, Language::TypeScript | Language::Tsx);
        SourceType::script().with_typescript(has_types).with_jsx(self.has_jsx())
    }

    pub(crate) fn as_module(self) -> SourceType {
        self.as_script().with_module(true)
    }
}
