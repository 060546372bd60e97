/// How a result stands to the literature that we have found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Comparison {
    /// It is the published value.
    Agrees,
    /// It contradicts a value that is published as exact.
    Differs,
    /// The published cover is smaller.
    Behind,
    /// It is smaller than the smallest published cover.
    Beats,
    /// It proves a size optimal that is published only as found.
    Proves,
    /// It is a term that a published sequence lacks.
    Extends,
    /// A term is published, but we have no copy to compare.
    Uncompared,
    /// We know of no published sequence that it belongs to.
    Unlisted,
}

impl Comparison {
    /// Whether it adds to what is published.
    pub const fn is_new(self) -> bool {
        matches!(
            self,
            Self::Beats | Self::Proves | Self::Extends | Self::Unlisted
        )
    }

    /// The word that users see.
    pub fn name(self) -> &'static str {
        self.into()
    }
}
