use crate::{Manager, Redirect, Rule, Search};

pub(super) const MAVEN: Manager = Manager::new("mvn", "pom.xml", Search::Here)
    .programs("mvn mvnw mvnd")
    .valued(
        "-s --settings -gs -P --activate-profiles -pl --projects -rf --resume-from -T --threads \
         -D --define -l",
    )
    .informs("-v -version")
    .redirects(&[Redirect::project("-f --file")])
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
.programs("gradle gradlew")
.valued(
    "-x --exclude-task -g --gradle-user-home -I --init-script --console --warning-mode \
     --max-workers --tests",
)
.informs("-v -? --status --stop")
.redirects(&[Redirect::chdir("-p --project-dir")])
.rules(&[Rule::creates("init"), Rule::free("help, wrapper"), Rule::needs("*")]);
