use crate::manifest::table::Redirect;
use crate::{Manager, Rule, Search};

pub(super) const MAVEN: Manager = Manager::new("mvn", "pom.xml", Search::Here)
    .programs(&["mvn", "mvnw", "mvnd"])
    .value_flags(MAVEN_VALUE_FLAGS)
    .info_flags(&["-v", "-version"])
    .whole_flags(&["-fae", "-ff", "-fn", "-fos"])
    .redirects(&[Redirect::project(&["-f", "--file"])])
    .rules(&[
        Rule::creates("archetype:generate"),
        Rule::needs(
            "clean, validate, initialize, generate-*, process-*, compile, test-compile, test, \
             prepare-package, package, integration-test, verify, install, deploy, site",
        ),
    ]);

pub(super) const GRADLE: Manager = Manager::new(
    "gradle",
    "settings.gradle settings.gradle.kts ./build.gradle ./build.gradle.kts",
    Search::Up,
)
.programs(&["gradle", "gradlew"])
.value_flags(GRADLE_VALUE_FLAGS)
.info_flags(&["-v", "-?", "--status", "--stop"])
.redirects(&[Redirect::chdir(&["-p", "--project-dir"])])
.rules(&[Rule::creates("init"), Rule::free("help, wrapper"), Rule::needs("*")]);

#[rustfmt::skip]
const MAVEN_VALUE_FLAGS: &[&str] = &[
    "-s", "--settings", "-gs", "-P", "--activate-profiles", "-pl", "--projects", "-rf",
    "--resume-from", "-T", "--threads", "-D", "--define", "-l",
];

#[rustfmt::skip]
const GRADLE_VALUE_FLAGS: &[&str] = &[
    "-x", "--exclude-task", "-g", "--gradle-user-home", "-I", "--init-script", "--console",
    "--warning-mode", "--max-workers", "--tests",
];
