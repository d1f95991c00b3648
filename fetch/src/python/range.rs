//! Version specifiers as ranges. One without a local part ignores that of a release, so `==1.0` takes `1.0+cpu`.

use std::ops::Bound;

use pep440_rs::{Operator, VersionSpecifier};

use super::{Version, VersionSpecifiers};

pub(super) type Range = pubgrub::Ranges<Version>;

/// The least version above this one and its local builds.
fn successor(version: &Version) -> Version {
    match (version.dev(), version.post()) {
        (Some(dev), _) => version.clone().with_dev(Some(dev.saturating_add(1))),
        (None, post) => version.clone().with_post(Some(post.map_or(0, |it| it.saturating_add(1)))).with_dev(Some(0)),
    }
}

fn range_of_one(specifier: &VersionSpecifier) -> Range {
    let (plain, version) = (Range::from(specifier.clone()), specifier.version());
    if version.is_local() {
        return plain;
    }
    let builds = Range::between(version.clone(), successor(version));
    match specifier.operator() {
        Operator::Equal | Operator::LessThanEqual => plain.union(&builds),
        Operator::NotEqual | Operator::GreaterThan => plain.intersection(&builds.complement()),
        _ => plain,
    }
}

pub(super) fn range_of(specifiers: &VersionSpecifiers) -> Range {
    specifiers.iter().fold(Range::full(), |all, specifier| all.intersection(&range_of_one(specifier)))
}

/// Whether it holds one version alone, apart from that one's local builds.
pub(super) fn is_pin(range: &Range) -> bool {
    match range.bounding_range() {
        Some((Bound::Included(low), Bound::Included(high))) => low == high,
        Some((Bound::Included(low), Bound::Excluded(high))) => successor(low) == *high,
        _ => false,
    }
}

#[test]
fn a_local_build_counts_as_its_release() {
    let range = |text: &str| range_of(&text.parse().unwrap());
    for base in ["1.0", "1.0rc1", "1.0.post2", "1.0.dev3"] {
        let build = format!("{base}+cpu").parse().unwrap();
        for (operator, fits) in [("==", true), ("<=", true), (">=", true), ("!=", false), (">", false), ("<", false)] {
            assert_eq!(range(&format!("{operator}{base}")).contains(&build), fits, "{operator}{base}");
        }
        assert!(is_pin(&range(&format!("=={base}"))) && !is_pin(&range(&format!("<={base}"))));
    }
    for other in ["1.0.post0", "1.0.post0.dev0", "1.0.1", "1.0rc1"] {
        assert!(!range("==1.0").contains(&other.parse().unwrap()), "{other}");
    }
    assert!(!range("==1.0+gpu").contains(&"1.0+cpu".parse().unwrap()));
}
