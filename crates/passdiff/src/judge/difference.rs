//! How two runs of a program differ.

use crate::fault::{Fault, Kind};
use crate::tools::process::{Ending, Finished};

pub fn difference(expected: &Finished, actual: &Finished) -> Option<Fault> {
    let (kind, summary) = if actual.ending == Ending::OutOfTime {
        (Kind::ProgramHang, format!("the program {}", actual.ending))
    } else if actual.ending != expected.ending {
        let (is, was) = (actual.ending, expected.ending);
        (Kind::WrongResult, format!("the program {is}; unoptimised, it {was}"))
    } else {
        let summary = first_other_line("output", &expected.stdout, &actual.stdout).or_else(|| {
            first_other_line("standard error", expected.stderr.as_bytes(), actual.stderr.as_bytes())
        });
        (Kind::WrongResult, summary?)
    };
    let evidence = format!("Unoptimised, {}\nOptimised, {}", account(expected), account(actual));
    Some(Fault::new(kind, summary).with_evidence(evidence))
}

fn first_other_line(stream: &str, expected: &[u8], actual: &[u8]) -> Option<String> {
    let [mut expected, mut actual] = [expected, actual].map(|s| s.split_inclusive(|&b| b == b'\n'));
    let mut pairs = (1..).map(|number| (number, expected.next(), actual.next()));
    let (number, was, is) = pairs.find(|(_, was, is)| was != is || was.is_none())?;
    let show = |line: Option<&[u8]>| match line {
        Some(line) => format!("{:?}", String::from_utf8_lossy(line)),
        None => "missing".to_owned(),
    };
    (was != is).then(|| format!("line {number} of {stream} is {}, not {}", show(is), show(was)))
}

fn account(run: &Finished) -> String {
    let stdout = String::from_utf8_lossy(&run.stdout);
    format!("it {} after printing:\n{stdout:.65535}{:.65535}", run.ending, run.stderr)
}

#[cfg(test)]
mod tests {
    use super::first_other_line;

    #[test]
    fn names_the_first_line_that_differs() {
        let line = |expected, actual| first_other_line("output", expected, actual);
        assert_eq!(line(b"a\nb\n", b"a\nb\n"), None);
        assert_eq!(line(b"a\nb\n", b"a\nb").unwrap(), r#"line 2 of output is "b", not "b\n""#);
        assert_eq!(line(b"", b"a").unwrap(), r#"line 1 of output is "a", not missing"#);
    }
}
