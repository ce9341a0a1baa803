//! A glance at a `style` attribute, for keywords such as `display: none`. Nothing is validated.

pub struct Declaration {
    name: String,
    pub value: String,
}

#[derive(Default)]
pub struct DeclarationBlock(Vec<Declaration>);

impl DeclarationBlock {
    pub fn parse(text: &str) -> Self {
        let word = |text: &str| text.split('!').next().unwrap_or_default().trim_ascii().to_ascii_lowercase();
        let pairs = text.split(';').filter_map(|declaration| declaration.split_once(':'));
        Self(pairs.map(|(name, value)| Declaration { name: word(name), value: word(value) }).collect())
    }

    pub fn get(&self, name: &str) -> Option<&Declaration> {
        self.0.iter().rfind(|declaration| declaration.name == name)
    }
}
