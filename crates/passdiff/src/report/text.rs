//! Numbers and names, as they are written for people.

/// "1 input", "2 inputs".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "1,234,567".
pub fn grouped(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// How much greater `after` is, such as "-1.25%".
pub fn change(before: f64, after: f64) -> String {
    format!("{:+.2}%", 100.0 * (after / before - 1.0))
}

/// Spells out the characters by which a name could steer a terminal or break an XML file.
pub fn printable(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        match character {
            '\n' => shown.push('\n'),
            '\0'..='\u{1f}' | '\u{7f}'..='\u{9f}' | '\u{fffe}' | '\u{ffff}' => {
                shown.extend(character.escape_default());
            }
            _ => shown.push(character),
        }
    }
    shown
}
