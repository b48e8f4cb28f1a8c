//! Picks elements from a `pom.xml`.

use super::mentions_pit;
use quick_xml::{Reader, events::Event};

/// The properties that PIT's plugin reads to choose its mutants and tests, or to fail the build.
const PIT_PROPERTIES: &str = "targetClasses targetTests excludedClasses excludedMethods \
    excludedTestClasses includedGroups includedTestMethods excludedRunners avoidCallsTo mutators \
    features extraFeatures timeoutFactor timeoutConstant maxMutationsPerClass mutationThreshold \
    testStrengthThreshold coverageThreshold maxSurviving withHistory crossModule";
/// The properties that Surefire reads. PIT takes over its groups, its excludes and its `argLine`.
const TEST_PROPERTIES: &str = "skipTests maven.test.skip maven.test.skip.exec \
    maven.test.failure.ignore test groups excludedGroups argLine";
const TEST_LIST_ELEMENTS: &[&str] = &["suiteXmlFile", "includesFile", "excludesFile"];

/// An element, with the text that it has in the file.
struct Element<'a> {
    name: String,
    /// The names of the elements around this one, from the outermost.
    ancestors: Vec<String>,
    /// The text with the tags.
    outer: &'a str,
    /// The text between the tags.
    inner: &'a str,
}

/// A place in a POM that names PIT's plugin.
pub struct Declaration<'a> {
    /// The id of the profile that has the declaration.
    pub profile: Option<&'a str>,
    pub has_settings: bool,
}

impl Element<'_> {
    fn is_property(&self) -> bool {
        self.ancestors.last().is_some_and(|parent| parent == "properties")
    }
}

pub fn pit_parts(pom: &str) -> Vec<&str> {
    parts(pom, |element| {
        if element.is_property() {
            mentions_pit(element.outer) || is_among(PIT_PROPERTIES, &element.name)
        } else {
            matches!(element.name.as_str(), "plugin" | "dependency") && mentions_pit(element.inner)
        }
    })
}

pub fn test_parts(pom: &str) -> Vec<&str> {
    parts(pom, |element| match element.name.as_str() {
        name if element.is_property() => {
            name.contains("surefire") || is_among(TEST_PROPERTIES, name)
        }
        "plugin" => element.inner.contains("maven-surefire-plugin"),
        name => matches!(name, "testSourceDirectory" | "testResources" | "testExcludes"),
    })
}

/// Returns the paths of TestNG's suites and of Surefire's lists of tests.
pub fn test_lists(pom: &str) -> Vec<String> {
    let mut paths = Vec::new();
    for element in elements(pom).unwrap_or_default() {
        if TEST_LIST_ELEMENTS.contains(&element.name.as_str()) {
            let path = element.inner.trim();
            paths.push(path.replace("${project.basedir}/", "").replace("${basedir}/", ""));
        }
    }
    paths
}

/// Returns the folders of the modules, in any profile.
pub fn modules(pom: &str) -> Vec<&str> {
    let mut elements = elements(pom).unwrap_or_default();
    elements.retain(|element| matches!(element.name.as_str(), "module" | "subproject"));
    elements.iter().map(|element| element.inner.trim().trim_end_matches("pom.xml")).collect()
}

/// Returns each declaration of PIT's plugin.
pub fn pit_declarations(pom: &str) -> Vec<Declaration<'_>> {
    let mut declarations = Vec::new();
    let (mut id, mut first_in_profile) = (None, None);
    // An element comes after the elements inside it.
    for Element { name, ancestors, inner, .. } in elements(pom).unwrap_or_default() {
        let is_in = |wanted: &str| ancestors.iter().any(|ancestor| ancestor == wanted);
        match name.as_str() {
            "artifactId" if inner.trim() == "pitest-maven" && is_in("build") => {
                if is_in("profile") {
                    first_in_profile.get_or_insert(declarations.len());
                }
                declarations.push(Declaration { profile: None, has_settings: false });
            }
            "plugin" if inner.contains("pitest-maven") && is_in("build") => {
                if let Some(last) = declarations.last_mut() {
                    last.has_settings |= inner.contains("<configuration");
                }
            }
            "id" if ancestors.last().is_some_and(|parent| parent == "profile") => {
                id = Some(inner.trim());
            }
            "profile" => {
                let first = first_in_profile.take().unwrap_or(declarations.len());
                for declaration in &mut declarations[first..] {
                    declaration.profile = id;
                }
            }
            _ => {}
        }
    }
    declarations
}

/// Returns the wanted elements, and the properties that those refer to, directly or not. If the XML
/// is malformed, any part of it may be wanted.
fn parts(pom: &str, is_wanted: impl Fn(&Element) -> bool) -> Vec<&str> {
    let Some(elements) = elements(pom) else { return vec![pom] };
    let (mut kept, mut others): (Vec<_>, Vec<_>) = elements.into_iter().partition(is_wanted);
    // The release of the project itself changes no mutant.
    others.retain(|element| element.is_property() && element.name != "revision");
    let mut index = 0;
    while let Some(text) = kept.get(index).map(|element| element.inner) {
        let is_referred_to = |name: &str| text.contains(&format!("${{{name}}}"));
        kept.extend(others.extract_if(.., |property| is_referred_to(&property.name)));
        index += 1;
    }
    kept.into_iter().map(|element| element.outer).collect()
}

/// Returns every element that has an end tag, or `None` if the XML is malformed.
fn elements(pom: &str) -> Option<Vec<Element<'_>>> {
    let pom = pom.trim_start_matches('\u{feff}');
    let mut reader = Reader::from_str(pom);
    // Each open element has its name, and the offsets at which its start tag starts and ends.
    let mut open: Vec<(String, usize, usize)> = Vec::new();
    let mut elements = Vec::new();
    loop {
        let event_start = reader.buffer_position() as usize;
        let event = reader.read_event().ok()?;
        let event_end = reader.buffer_position() as usize;
        match event {
            Event::Start(tag) => open.push((tag.name().as_ref().into(), event_start, event_end)),
            Event::End(_) => {
                let (name, outer_start, inner_start) = open.pop()?;
                elements.push(Element {
                    name,
                    ancestors: open.iter().map(|(name, ..)| name.clone()).collect(),
                    outer: pom.get(outer_start..event_end)?,
                    inner: pom.get(inner_start..event_start)?,
                });
            }
            Event::Eof => return Some(elements),
            _ => {}
        }
    }
}

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|known| known == name)
}
