//! Runs a workflow of GitHub Actions under `act`, with the stand-ins for other people's actions.

use super::super::captures;
use super::world::{Run, World, read_workflow};
use crate::support::*;
use std::fs;

/// When a step fails, act drops the output that it has not yet read. Every bash reads this script
/// first, so a step that fails leaves act the time for its last lines.
const PAUSE_AFTER_FAILURE: &str =
    r#"if [[ $(</proc/$PPID/comm) == act ]]; then trap '[[ $? == 0 ]] || sleep 2' EXIT; fi"#;

/// An event, and the workflow that it starts.
pub struct Act<'a> {
    world: &'a World,
    event_name: &'a str,
    reference: &'a str,
    pub event: Value,
    pub workflow: Value,
    token: &'a str,
    variables: Vec<(&'a str, &'a str)>,
}

impl<'a> Act<'a> {
    /// An event that starts `pull-request.yml` for this ref.
    pub fn on(world: &'a World, event_name: &'a str, reference: &'a str) -> Self {
        for service in ["cache", "artifacts"] {
            fs::create_dir_all(world.origin.path.with_file_name("services").join(service)).unwrap();
        }
        let event = json!({"repository": {"default_branch": "main"}});
        let workflow = read_workflow("pull-request.yml");
        Self { world, event_name, reference, event, workflow, token: TOKEN, variables: Vec::new() }
    }

    /// Pull request 7, whose branch is in the repository `from`.
    pub fn pull_request(world: &'a World, from: &str) -> Self {
        let side = |branch, repository| {
            let commit = world.origin.commit_id(branch);
            json!({"ref": branch, "sha": commit, "repo": {"full_name": repository}})
        };
        let mut act = Self::on(world, "pull_request", "refs/pull/7/merge");
        act.event["pull_request"] =
            json!({"number": 7, "head": side("feature", from), "base": side("main", "acme/shop")});
        act
    }

    pub fn scheduled(world: &'a World, file: &str) -> Self {
        let act = Self::on(world, "schedule", "refs/heads/main");
        Self { event: json!({}), workflow: read_workflow(file), ..act }
    }

    /// Gives the event another name, which the workflow is made to accept.
    pub fn named(mut self, event_name: &'a str) -> Self {
        self.workflow["on"] = json!([event_name]);
        Self { event_name, ..self }
    }

    pub fn with_token(self, token: &'a str) -> Self {
        Self { token, ..self }
    }

    pub fn with_variable(mut self, name: &'a str, value: &'a str) -> Self {
        self.variables.push((name, value));
        self
    }

    /// Sets the inputs of the Action in `pull-request.yml`.
    pub fn with_inputs(mut self, inputs: Value) -> Self {
        self.steps().last_mut().unwrap()["with"] = inputs;
        self
    }

    /// The steps of `pull-request.yml`.
    pub fn steps(&mut self) -> &mut Vec<Value> {
        self.workflow["jobs"]["mutjury"]["steps"].as_array_mut().unwrap()
    }

    pub fn run(&self) -> Run {
        let World { origin, forge, server } = self.world;
        origin.write("../event.json", self.event.to_string());
        origin.write("../workflow.yml", serde_yaml_ng::to_string(&self.workflow).unwrap());
        origin.write("../pause", PAUSE_AFTER_FAILURE);
        let pause = origin.path.with_file_name("pause");
        let services = origin.path.with_file_name("services");
        let machine = origin.with_env(&self.variables).with_env(&[
            ("SERVICES", services.to_str().unwrap()),
            ("BASH_ENV", pause.to_str().unwrap()),
            ("ACT_DISABLE_VERSION_CHECK", "1"),
            // There is no such socket and the server is no proxy, so act cannot reach Docker or
            // clone an action.
            ("DOCKER_HOST", "unix:///nonexistent"),
            ("HTTPS_PROXY", &server.url),
            ("NO_PROXY", "127.0.0.1"),
        ]);
        let command = format!(
            "act {event} --workflows ../workflow.yml --eventpath ../event.json \
            --platform ubuntu-latest=-self-hosted --no-skip-checkout --no-cache-server \
            --container-daemon-socket - --secret GITHUB_TOKEN={token} \
            --env GITHUB_REPOSITORY=acme/shop --env GITHUB_REF={reference} --env SHA_REF={commit} \
            --env GITHUB_SERVER_URL={server} --env GITHUB_API_URL={api}/api/v3 \
            --env GITHUB_GRAPHQL_URL={api}/api/graphql {actions}",
            event = self.event_name,
            token = self.token,
            reference = self.reference,
            commit = origin.commit_id(self.reference),
            server = server.url,
            api = forge.origin,
            actions = self.local_actions(),
        );
        self.world.run(&machine, &command)
    }

    /// The options that give act a folder for each action that is used.
    fn local_actions(&self) -> String {
        let text = self.world.origin.read("../workflow.yml") + &read_repo_file("action.yml");
        let mut options = String::new();
        for action in captures(r"(?m)^[ -]*uses: (\S+)", &text) {
            let (path, version) = action.split_once('@').unwrap();
            let [owner, name, ..] = Vec::from_iter(path.split('/'))[..] else { panic!("{path}") };
            let folder = match owner {
                "actions" => format!("{REPO_ROOT}/tests/cli/docs/workflows/stand-ins/{name}"),
                _ => self.world.origin.path.with_file_name(name).display().to_string(),
            };
            options += &format!(" --local-repository '{owner}/{name}@{version}={folder}'");
        }
        options
    }
}

/// The sorted names in `cache` or `artifacts`, where the stand-ins keep their files.
pub fn stored(world: &World, service: &str) -> Vec<String> {
    let listing = world.origin.shell(&format!("ls ../services/{service}")).exits(0).stdout;
    listing.lines().map(String::from).collect()
}
