//! The report as JUnit XML: a test for each finding, and one for each case that has none.

use std::time::Duration;

use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::case::Case;
use super::finding::Finding;
use super::text::printable;
use crate::options::CommonOptions;

pub fn render(
    command: &str,
    options: &CommonOptions,
    cases: &[Case],
    findings: &[Finding],
) -> Result<String> {
    let name = format!("passdiff {command}");
    let mut suite = TestSuite::new(&name);
    let stands_alone =
        |case: &&Case| case.error.is_some() || findings.iter().all(|f| f.input != case.name);
    let of_cases = cases.iter().filter(stands_alone).map(test_of_case);
    let of_findings = findings.iter().map(|finding| test_of_finding(finding, options));
    for mut test in of_findings.chain(of_cases) {
        test.set_classname(&name);
        suite.add_test_case(test);
    }
    Ok(Report::new(&name).add_test_suite(suite).to_string()?)
}

fn test_of_case(case: &Case) -> TestCase {
    let mut status = TestCaseStatus::success();
    if let Some(error) = &case.error {
        status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(printable(error));
    }
    let mut test = TestCase::new(printable(&case.name), status);
    test.set_time(Duration::from_secs_f64(case.seconds));
    if !case.notes.is_empty() {
        test.set_system_out(printable(&case.notes.join("\n")));
    }
    test
}

fn test_of_finding(finding: &Finding, options: &CommonOptions) -> TestCase {
    let mut status = if finding.fails_the_run(options) {
        TestCaseStatus::non_success(NonSuccessKind::Failure)
    } else {
        TestCaseStatus::skipped()
    };
    status.set_type(finding.kind.clone());
    status.set_message(printable(&finding.summary));
    status.set_description(printable(&finding.to_string()));
    TestCase::new(printable(&finding.headline()), status)
}
