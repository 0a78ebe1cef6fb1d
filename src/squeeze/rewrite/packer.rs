//! Puts several characters of a source into each character of a string, which code then unpacks.

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Packer {
    /// The code that unpacks and runs the string at `$Q`.
    to: String,
    /// Two characters go into one, and these are what each is multiplied by.
    weights: Option<[u32; 2]>,
    /// Three go into one, as its remainders by these. A remainder of 0 is a space.
    moduli: Option<[u32; 3]>,
}

impl Packer {
    /// Nothing if `code` has a character that it cannot hold.
    pub fn pack(&self, code: &str) -> Option<String> {
        let width = if self.moduli.is_some() { 3 } else { 2 };
        let mut bytes = Vec::from_iter(code.is_ascii().then_some(code)?.bytes().map(u32::from));
        bytes.resize(bytes.len().next_multiple_of(width), b' '.into());
        let packed: Option<String> = bytes.chunks(width).map(|it| self.character(it)).collect();
        Some(self.to.replace("$Q", &packed?))
    }

    /// What `code` would run, if it is packed in this way.
    pub fn unpack(&self, code: &str) -> Option<String> {
        let (start, end) = self.to.split_once("$Q")?;
        let codes = code.trim_end().strip_prefix(start)?.strip_suffix(end)?.chars().map(u32::from);
        let parts = |n: u32| match (self.moduli, self.weights) {
            (Some(moduli), _) => moduli.map(|by| Some(n.checked_rem(by)? + 32)).to_vec(),
            (_, weights) => {
                weights.iter().flatten().map(|&by| Some(n.checked_div(by)? % 256)).collect()
            }
        };
        let text: Option<String> = codes.flat_map(parts).map(|it| char::from_u32(it?)).collect();
        Some(text?.trim_end_matches(' ').to_owned())
    }

    fn character(&self, bytes: &[u32]) -> Option<char> {
        let Some(moduli) = self.moduli else {
            let weighed = bytes.iter().zip(self.weights?).map(|(byte, by)| byte.checked_mul(by));
            return char::from_u32(weighed.sum::<Option<u32>>()?);
        };
        let rests: Vec<u32> = bytes.iter().map(|it| it.checked_sub(32)).collect::<Option<_>>()?;
        let fits =
            |n: &u32| moduli.iter().zip(&rests).all(|(by, it)| n.checked_rem(*by) == Some(*it));
        let all = (rests[0]..=char::MAX.into()).step_by(moduli[0].max(1) as usize);
        all.filter(fits).filter_map(char::from_u32).find(|c| !"\0\n\r'\\".contains(*c))
    }
}
