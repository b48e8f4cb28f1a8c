//! `publish review` against the fake GitHub and GitLab. `gitea.rs` has it on a real forge.

use crate::support::*;

const REVIEW: &str = "publish review result.json";
const FILE: &str = "src/c.ts";

/// A pull request that adds `src/c.ts`, and the job that publishes, which has no checkout.
struct Scene {
    forge: FakeForge,
    project: Project,
}

/// Runs a test on each forge, with a new file of so many lines.
fn on_each_forge(lines: usize, test: impl Fn(&Scene)) {
    for forge in [FakeForge::github(), FakeForge::gitlab()] {
        test(&Scene::new(forge, lines));
    }
}

impl Scene {
    fn new(forge: FakeForge, lines: usize) -> Self {
        let scene = Self { forge, project: Project::package() };
        scene.project.write(FILE, typescript("c", lines));
        scene.push();
        scene
    }

    fn push(&self) {
        self.forge.push(self.project.commit());
    }

    fn judge(&self, files: &[(&str, &str)], arguments: &str) -> JsonResult {
        self.project.write_report(REPORT, files);
        self.project.judge(&format!("--out json=../result.json {arguments}"))
    }

    fn run(&self, arguments: &str) -> Outcome {
        self.forge.ci(&self.project.in_folder("..")).run(&format!("{REVIEW} {arguments}"))
    }

    /// Judges the new file with these statuses, publishes the result, and returns the output.
    #[track_caller]
    fn publish(&self, statuses: &str) -> String {
        self.judge(&[(FILE, statuses)], "--base main");
        self.run("").exits(0).stdout
    }

    fn with<T>(&self, action: impl FnOnce(&mut PullRequest) -> T) -> T {
        action(self.forge.state().pull_request.as_mut().unwrap())
    }

    fn threads(&self) -> Vec<Thread> {
        self.with(|request| request.threads.clone())
    }

    /// The line on which each thread was started.
    fn lines(&self) -> Vec<u64> {
        self.threads().iter().map(|thread| thread.line).collect()
    }

    fn body(&self, thread: usize) -> String {
        self.threads()[thread].notes[0].body.clone()
    }

    fn is_github(&self) -> bool {
        self.with(|request| !request.is_gitlab)
    }

    /// How the request that posts comments starts.
    fn post_request(&self) -> &'static str {
        if self.is_github() { "POST /api/v3/repos" } else { "POST /api/v4/projects" }
    }

    /// Edits the survivors of the saved result.
    fn edit_survivors(&self, edit: impl FnOnce(&mut Vec<Value>)) {
        self.project
            .edit_json("../result.json", |it| edit(it["survivors"].as_array_mut().unwrap()));
    }
}

#[test]
fn a_second_push_repeats_no_comment_and_removes_that_of_a_killed_survivor() {
    on_each_forge(5, |scene| {
        assert!(scene.publish("SKSNS").contains("4 posted"));
        let first = scene.threads();
        assert_eq!(scene.lines(), [1, 3, 4, 5]);

        scene.project.write(FILE, format!("// One\n// Two\n{}", typescript("c", 5)));
        scene.push();
        assert!(scene.publish("..SKKNS").contains("0 posted, 0 updated, 1 removed"));
        assert_eq!(scene.threads(), [0, 2, 3].map(|index| first[index].clone()));
        assert!(scene.publish("..SKKNS").contains("already up to date"));
        assert_eq!(scene.with(|request| request.reviews.len()), usize::from(scene.is_github()));

        scene.publish("..KKKKK");
        assert!(scene.threads().is_empty());
    });
}

#[test]
fn an_edited_line_gets_a_new_comment_and_a_file_that_left_the_change_keeps_none() {
    on_each_forge(2, |scene| {
        scene.publish("SS");
        scene.project.replace(FILE, "x < 2", "x < 20");
        scene.push();
        assert!(scene.publish("SS").contains("1 posted, 0 updated, 1 removed"));
        assert!(scene.body(1).contains("x <= 20"));

        scene.project.remove(FILE);
        scene.push();
        scene.judge(&[("src/a.ts", "S")], "--base main");
        assert!(scene.run("").exits(0).stdout.contains("2 removed"));
    });
}

#[test]
fn a_thread_with_a_persons_reply_stays_and_says_whether_its_survivor_is_gone() {
    on_each_forge(3, |scene| {
        scene.publish("SSS");
        let before = scene.body(0);
        scene.with(|request| {
            request.reply(0, "person", "Why?");
            // The token belongs to a person, who replies as well.
            request.reply(1, "bot", "I will add a test.");
            if request.is_gitlab {
                request.reply(2, "system", "changed this line in version 2 of the diff");
            }
        });
        assert!(scene.publish("KKK").contains("0 posted, 2 updated, 1 removed"));
        assert!(scene.body(0).contains("no longer reports") && scene.body(0).contains("x <= 1"));
        assert!(scene.publish("KKK").contains("already up to date"));

        assert!(scene.publish("SKK").contains("0 posted, 1 updated"));
        assert_eq!((scene.body(0).trim(), scene.threads()[0].notes.len()), (before.trim(), 2));
    });
}

#[test]
fn a_resolved_thread_is_neither_touched_nor_posted_again_nor_counted_as_open() {
    on_each_forge(8, |scene| {
        scene.publish("SSSSSSSS");
        scene.with(|request| request.threads[2].is_resolved = true);
        assert!(scene.publish("SSSSSSSS").contains("1 posted"));
        assert_eq!(scene.lines(), [1, 2, 3, 4, 5, 6, 7, 8]);
        let resolved = scene.threads()[2].clone();
        scene.publish("KKKKKKKK");
        assert_eq!(scene.threads(), [resolved]);
    });
}

#[test]
fn the_survivors_of_one_line_share_a_comment_that_follows_them() {
    on_each_forge(1, |scene| {
        let publish = |line: &str, survivors: &[&str]| {
            scene.project.write_report(REPORT, &[(FILE, line)]).edit_json(REPORT, |report| {
                let mutants = &mut report["files"][FILE]["mutants"];
                *mutants = Value::from_iter(["<=", ">", ">=", "==", "!="].map(|operator| {
                    let mut mutant = mutants[0].clone();
                    let status = if survivors.contains(&operator) { "Survived" } else { "Killed" };
                    (mutant["id"], mutant["replacement"]) = (json!(operator), json!(operator));
                    mutant["status"] = json!(status);
                    mutant
                }));
            });
            scene.project.judge("--base main --out json=../result.json");
            scene.run("").exits(0).stdout
        };
        publish("S", &["<=", ">", ">=", "=="]);
        assert!(scene.body(0).contains("these 4 changes") && scene.body(0).contains("1 more"));
        assert!(publish("S", &[">"]).contains("0 posted, 1 updated, 0 removed"));
        assert!(scene.body(0).contains("x > 1") && !scene.body(0).contains("x <= 1"));

        // No id is left by which to know the thread, and its line has moved.
        scene.with(|request| request.reply(0, "person", "Is that all?"));
        scene.project.write(FILE, format!("// First\n{}", typescript("c", 1)));
        scene.push();
        assert!(publish(".S", &["!="]).contains("0 posted, 1 updated, 0 removed"));
        assert!(scene.body(0).contains("x != 1"));
    });
}

#[test]
fn the_limits_hold_over_all_pushes_and_what_they_leave_out_is_said() {
    on_each_forge(9, |scene| {
        let others = ["src/d.ts", "src/e.ts", "src/f.ts"];
        for path in others {
            scene.project.write(path, typescript("d", 9));
        }
        scene.push();
        let publish = |statuses, of_others| {
            let files = [&[(FILE, statuses)], &others.map(|path| (path, of_others))[..]].concat();
            scene.judge(&files, "--base main");
            scene.run("").exits(0).stdout
        };
        let count = |path| scene.threads().iter().filter(|thread| thread.path == path).count();

        assert!(publish("KKKKSSSSS", "KKKKKKKKK").contains("5 posted"));
        let output = publish("SSSSSSSSS", "SSSSSSSSS");
        assert!(output.contains("15 posted") && output.contains("16 more lines"));
        assert_eq!([FILE, others[0], others[1], others[2]].map(count), [7, 7, 6, 0]);
        if scene.is_github() {
            assert!(scene.with(|request| request.reviews[1].contains("16 more lines")));
        }
        assert!(publish("SSSSSSSSS", "SSSSSSSSS").contains("already up to date"));
        assert!(publish("KKKKKKKKS", "SSSSSSSSS").contains("6 posted, 0 updated, 6 removed"));
        assert!(scene.run("--limit 21").exits(0).stdout.contains("1 posted"));
    });
}

#[test]
fn a_result_that_did_not_try_a_survivor_keeps_its_comment() {
    on_each_forge(3, |scene| {
        scene.publish("SSK");
        scene.judge(&[(FILE, "PKS")], "--base main").is_indeterminate(&["incomplete"]);
        assert!(scene.run("").exits(0).stdout.contains("1 posted, 0 updated, 0 removed"));

        scene.judge(&[(FILE, "IKK")], "--base main");
        scene.project.edit_json("../result.json", |result| {
            result["warnings"] = json!([{"code": "sampled", "message": ""}]);
        });
        scene.run("").exits(0);
        for target in ["src/c.ts:2-2", "src/a.ts"] {
            scene
                .judge(&[(FILE, "SKS"), ("src/a.ts", "K")], &format!("--target {target}"))
                .passes();
            scene.run("").exits(0);
        }
        assert_eq!(scene.lines(), [1, 2, 3]);
    });
}

#[test]
fn a_stale_reports_survivors_get_no_comment() {
    let scene = Scene::new(FakeForge::github(), 2);
    scene.project.write_report(REPORT, &[(FILE, "SS")]).replace(FILE, "c1", "d1");
    scene.push();
    let result = scene.project.judge("--base main --out json=../result.json");
    assert_eq!(result.is_indeterminate(&["stale"]).survivors().len(), 2);
    assert!(scene.run("").exits(0).stdout.contains("2 survivors got no comment"));
    assert!(scene.threads().is_empty());
}

#[test]
fn old_and_accepted_survivors_get_no_comment() {
    on_each_forge(3, |scene| {
        scene.project.append("src/a.ts", &typescript("z", 1));
        scene.push();
        let files = [("src/a.ts", "S.........S"), (FILE, "SSS")];
        let id = scene.judge(&files, "--base main").id_on_line(2);
        scene.run("").exits(0);
        assert_eq!(scene.lines(), [11, 1, 2, 3]);

        scene.project.run(&format!("accept {id} --reason equivalent")).exits(0);
        scene.judge(&files, "--base main");
        scene.edit_survivors(|survivors| survivors.last_mut().unwrap()["new"] = json!(false));
        scene.run("").exits(0);
        assert_eq!(scene.lines(), [11, 1]);
    });
}

#[test]
fn comments_of_other_accounts_and_lanes_are_left_alone_and_a_duplicate_is_removed() {
    on_each_forge(2, |scene| {
        scene.judge(&[(FILE, "SK")], "--base main --lane default-2");
        scene.run("").exits(0);
        let copy = scene.body(0).replace("default-2", "default");
        scene.with(|request| {
            request.add_thread("person", FILE, 1, &copy);
            request.add_thread("bot", FILE, 1, &format!("> {copy}"));
        });
        let others = scene.threads();
        assert!(scene.publish("SK").contains("1 posted"));

        // A job that ran at the same time has commented too, and there a person replied.
        let body = scene.body(3);
        scene.with(|request| {
            request.add_thread("bot", FILE, 1, &body);
            request.reply(4, "person", "Twice?");
        });
        assert!(scene.publish("SK").contains("0 posted, 0 updated, 1 removed"));
        assert_eq!((&scene.threads()[..3], scene.threads()[3].notes.len()), (&others[..], 2));
    });
}

#[test]
fn lines_are_those_of_the_head_and_not_of_the_merge_that_ci_judged() {
    for has_checkout in [false, true] {
        on_each_forge(1, |scene| {
            let Scene { forge, project } = scene;
            project.append("src/a.ts", &typescript("z", 2));
            scene.push();
            project.git(&["checkout", "main"]);
            project.write("src/a.ts", format!("// One\n// Two\n{}", typescript("a", 10))).commit();
            project.git(&["checkout", "--detach"]);
            project.git(&["merge", "--no-edit", "feature"]);
            scene.judge(&[("src/a.ts", "............KS"), (FILE, "S")], "--base main");
            let job = project.in_folder(if has_checkout { "." } else { ".." });
            let result = project.path.join("../result.json");
            Outcome::of(forge.ci(&job).mutjury().args(["publish", "review"]).arg(result)).exits(0);
            assert_eq!(scene.lines(), [12, 1]);
            let read_files = forge.state().requests.iter().any(|request| request.contains("ref="));
            assert_eq!(read_files, !has_checkout);
        });
    }
}

#[test]
fn a_renamed_file_gets_comments_and_a_long_mutant_gets_its_own_on_the_changed_line() {
    on_each_forge(1, |scene| {
        let renamed = "src/new näme.ts";
        scene.project.rename("src/a.ts", renamed).replace(renamed, "x < 5", "x < 50");
        scene.push();
        scene.judge(&[(renamed, "....S"), (FILE, "K")], "--base main");
        scene.edit_survivors(|survivors| {
            (survivors[0]["line"], survivors[0]["end_line"]) = (json!(1), json!(u32::MAX));
        });
        scene.run("").exits(0);
        assert_eq!((scene.threads()[0].path.as_str(), scene.lines()), (renamed, vec![5]));
    });
}

#[test]
fn a_line_outside_the_diff_or_one_that_the_forge_refuses_does_not_lose_the_rest() {
    on_each_forge(3, |scene| {
        // Without a diff, the result does not tell that the survivor of `a.ts` is old.
        scene.judge(&[("src/a.ts", "S"), ("src/b.ts", "K"), (FILE, "SSS")], "");
        scene.with(|request| request.refused_lines = vec![1, 2, 3]);
        assert!(scene.run("").exits(0).stdout.contains("the forge refused 3 comments"));

        scene.with(|request| request.refused_lines = vec![2]);
        let output = scene.run("").exits(0).stdout;
        assert!(output.contains("2 posted") && output.contains("the forge refused 1 comment"));
        assert!(output.contains("1 survivor got no comment"));
        assert_eq!(scene.lines(), [1, 3]);
    });
}

#[test]
fn only_a_result_of_the_latest_commit_of_an_open_pull_request_changes_anything() {
    on_each_forge(2, |scene| {
        let Scene { forge, project } = scene;
        scene.judge(&[(FILE, "SK")], "--base main");
        scene.push();
        assert!(scene.run("").exits(0).stdout.contains("outdated commit"));

        // A force push drops the judged commit, which descends from the latest one.
        scene.judge(&[(FILE, "SK")], "--base main");
        scene.with(|request| request.head = project.commit_id("HEAD^"));
        let late = forge.ci(project).run("publish review ../result.json").exits(0);
        assert!(late.stdout.contains("outdated commit"));

        for commit in [json!("0123456789abcdef"), json!("../../user"), json!(""), json!(null)] {
            project.edit_json("../result.json", |result| result["scope"]["head"] = commit);
            assert!(scene.run("").exits(0).stdout.contains("cannot tell"));
        }
        scene.push();
        scene.with(|request| request.is_closed = true);
        assert!(scene.publish("SK").contains("closed or merged"));
        assert!(scene.threads().is_empty());
    });
}

#[test]
fn a_request_that_got_no_answer_posts_nothing_twice() {
    for takes_effect in [true, false] {
        on_each_forge(2, |scene| {
            scene.forge.fail(1, Fault { takes_effect, ..Fault::new(scene.post_request(), 502) });
            assert!(scene.publish("SS").contains("2 posted"));
            assert_eq!(scene.lines(), [1, 2]);
        });
    }
}

#[test]
fn a_forge_that_never_answers_is_asked_three_times() {
    let scene = Scene::new(FakeForge::github(), 1);
    scene.forge.fail(9, Fault::new(scene.post_request(), 502));
    scene.judge(&[(FILE, "S")], "--base main");
    assert!(scene.run("").exits(3).stderr.contains("failed on every attempt"));
    assert_eq!(scene.forge.count_requests(scene.post_request()), 3);
}

#[test]
fn a_read_only_token_gives_a_warning_and_a_wrong_author_is_pointed_out() {
    on_each_forge(1, |scene| {
        scene.judge(&[(FILE, "S")], "--base main");
        scene.forge.fail(1, Fault::new(scene.post_request(), 403));
        assert!(scene.run("").exits(0).stderr.contains("pull request from a fork"));
        assert!(scene.threads().is_empty());
        assert!(scene.run("--author other").exits(0).stdout.contains("pass --author bot"));
    });
}

#[test]
fn a_dry_run_needs_no_forge_and_shows_a_results_text_as_data() {
    let scene = Scene::new(FakeForge::github(), 3);
    scene.judge(&[(FILE, "SSS")], "--base main");
    let text = "@all <img>\n/close\n```suggestion\n::error::x ##[error]\u{1b}[31m -->";
    scene.edit_survivors(|survivors| {
        for key in ["file", "hint", "test_file"] {
            survivors[0][key] = json!(text);
        }
        survivors[0]["diff"] = json!({"before": text, "after": "```"});
        survivors[1]["diff"] = json!(null);
        (survivors[1]["original"], survivors[1]["description"]) = (json!(null), json!(text));
        survivors[2]["id"] = json!("--> @all");
    });
    let printed = scene.project.run("publish review ../result.json --dry-run").exits(0).stdout;
    insta::assert_snapshot!("review_dry_run", printed);
    scene.project.run("publish review ../result.json").is_usage_error("--pr");
    scene.project.run("publish review missing.json --dry-run").exits(3);
}

#[test]
fn a_result_of_the_first_release_gives_comments() {
    let project = Project::folder();
    project.write("result.json", read_repo_file("tests/released/747432e/stored/result.json"));
    let printed = project.run(&format!("{REVIEW} --dry-run")).exits(0).stdout;
    assert!(printed.starts_with("src/fee.ts:2\n<!-- mutjury-review:default c26696e12fab -->\n"));
}
