//! Keeps the HTML of a statement to what is harmless.

use std::collections::HashSet;
use std::sync::LazyLock;

use ammonia::Builder;
use itertools::Itertools;
use regex::Regex;

use super::address;
use crate::value::text::pattern;

/// What an author may write.
const WRITTEN: &str = "a b blockquote br code dd del details div dl dt em h1 h2 h3 h4 h5 h6 hr i ins kbd li ol p pre \
    s samp small span strike strong sub summary sup table tbody td tfoot th thead tr u ul var wbr";

const MATH: &str = "math menclose mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow ms mspace \
    msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover";

const MATH_ATTRIBUTES: &str = "accent accentunder depth display displaystyle form height largeop linethickness lspace \
    mathvariant maxsize minsize movablelimits rspace scriptlevel stretchy symmetric width";

/// These need no end tag.
const OPEN_ENDED: &str = "br dd dt hr li p tbody td tfoot th thead tr wbr";

/// A comment, a tag whose attributes have values or are known to need none, or else a lone `<`.
static TAG: LazyLock<Regex> = LazyLock::new(|| {
    let attribute = r#"[\w-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s<>"']+)|open|border|nowrap|reversed|markdown|compact"#;
    pattern(&format!(r"(?s)<!--.*?-->|<(/?)(\w+)(?:\s+(?:{attribute}))*\s*/?>|<"))
});

/// The tags that a statement means as HTML. Posts also write `a<b`, `list<int>` and `print <s>`.
pub struct MeantTags(HashSet<String>);

impl MeantTags {
    /// `html` is all that is raw in it.
    pub fn of(html: &str) -> Self {
        let tags = TAG.captures_iter(html).filter(|it| it.get(1).is_some_and(|it| !it.is_empty()));
        let ended = tags.map(|it| it[2].to_ascii_lowercase());
        let ended = ended.filter(|name| WRITTEN.split_whitespace().contains(&&**name));
        MeantTags(ended.chain(OPEN_ENDED.split(' ').map(str::to_owned)).collect())
    }

    /// Raw `html`, in which all that is not meant as a tag or a comment is text.
    pub fn keep(&self, html: &str) -> String {
        let kept = TAG.replace_all(html, |tag: &regex::Captures| {
            let is_meant =
                tag.get(2).is_some_and(|it| self.0.contains(&it.as_str().to_ascii_lowercase()));
            if is_meant || tag[0].starts_with("<!--") {
                tag[0].to_owned()
            } else {
                tag[0].replace('<', "&lt;")
            }
        });
        kept.into_owned()
    }
}

/// `own` are the addresses and the anchors that the judge has made. No other picture or anchor stays, and
/// no other link but one to the web.
pub fn clean(html: &str, own: HashSet<String>) -> String {
    let mut rules = Builder::empty();
    rules.add_tags(WRITTEN.split_whitespace().chain(MATH.split_whitespace()).chain(["img"]));
    for tag in MATH.split_whitespace() {
        rules.add_tag_attributes(tag, MATH_ATTRIBUTES.split_whitespace());
    }
    for tag in ["h3", "h4", "h5", "h6"] {
        rules.add_tag_attributes(tag, ["id"]);
    }
    for tag in ["td", "th"] {
        rules.add_tag_attributes(tag, ["colspan", "rowspan", "style"]);
    }
    rules.add_tag_attributes("details", ["open"]).add_allowed_classes("div", ["scroll"]);
    rules
        .add_tag_attribute_values("div", "tabindex", ["0"])
        .filter_style_properties(["text-align"].into());
    rules.add_url_schemes(["data"]).link_rel(None).attribute_filter(
        move |_, name, value| match name {
            "href" | "src" | "id"
                if own.contains(value) || own.contains(value.trim_start_matches("mailto:")) =>
            {
                Some(value.into())
            }
            "href" => address::outward(value).filter(|_| value.contains(':')).map(Into::into),
            "src" | "id" => None,
            _ => Some(value.into()),
        },
    );
    rules.clean(html).to_string()
}
