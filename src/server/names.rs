//! The names of accounts, and which of them look alike.

use anyhow::{Result, ensure};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::value::text::is_invisible;
use crate::workspace::{identity, tidy_name};

/// A name as an account may have it.
pub fn account_name(typed: &str) -> Result<String> {
    let name = tidy_name(typed)?;
    ensure!(likeness(&name).contains(|c| !is_combining_mark(c)), "the name is empty");
    let turns_text = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    ensure!(
        !name.contains(turns_text),
        "a name cannot hold marks that change the direction of text"
    );
    Ok(name)
}

/// The shapes of a name's letters, by Unicode's table of those that can be confused.
fn outline(name: &str) -> String {
    let skeleton: String = unicode_security::skeleton(&name.nfkc().collect::<String>()).collect();
    // The Braille blank and the Hangul fillers are letters or symbols that show as nothing.
    let is_blank =
        |c: char| c.is_whitespace() || is_invisible(c) || "\u{2800}\u{115f}\u{1160}".contains(c);
    identity(&skeleton).replace(is_blank, "")
}

/// The same for every spelling of a name, and for those that look like it in lower case. It is stored.
pub fn likeness(name: &str) -> String {
    outline(&identity(&name.nfkc().collect::<String>()))
}

/// Whether one could pass for the other, in any case or spacing.
pub fn look_alike(one: &str, other: &str) -> bool {
    let [one, other] =
        [one, other].map(|name| [likeness(name), outline(name), outline(&name.to_uppercase())]);
    one.iter().any(|form| other.contains(form))
}

#[cfg(test)]
mod tests {
    use super::{account_name, look_alike};

    #[test]
    fn look_alikes_meet_and_other_names_do_not() {
        let alike = "TIM  HALL,timhall,Tim\u{a0}Hall,T\u{200b}im Hall,Tim Hаll,Тim Нall,Tim HaII,TlM HALL,Ｔim Hall,Tim Hall\u{3164},Tim Hall\u{fe0f}";
        for name in alike.split(',') {
            assert!(look_alike(name, "Tim Hall"), "{name}");
        }
        for name in ["Tom Hall", "Tim Hall 2", "Tim Häll"] {
            assert!(!look_alike(name, "Tim Hall"), "{name}");
        }
        for name in ["\u{202e}llaH miT", "\u{301}", "\u{2800}"] {
            assert!(account_name(name).is_err(), "{name}");
        }
    }
}
