//! `mutjury show`.

use super::*;

#[test]
fn show_opens_the_page_of_the_last_run_with_the_source_that_it_had() {
    let project = scripted_package();
    project.run("show").is_usage_error("run mutjury check first");
    project.run("run --scope all --lane web --out html=../direct.html").exits(0);
    project.write("src/b.ts", "edited();").install_script("browser", "true").take_calls();
    let before = project.all_files();

    let shown = project.with_env(&[("BROWSER", "browser")]).run("show").exits(0).stdout;
    let page = project.read(shown.trim());
    assert!(page == project.read("../direct.html") && project.all_files() == before);
    assert!(page.contains("--lane web</code>"));
    let calls = project.path.join("../notes/calls");
    assert!(wait_until(|| calls.metadata().is_ok_and(|calls| calls.len() > 0)));
    assert_eq!(project.take_calls(), [format!("browser|file://{}", shown.trim())]);
    project.run("show --lane other").is_usage_error("in the lane other");
}

#[test]
fn show_prints_the_path_if_there_is_no_browser_or_none_is_wanted() {
    let project = scripted_package();
    project.install_script("browser", "true").run_engines("--base main");
    project.take_calls();
    let with_browser = project.with_env(&[("BROWSER", "browser")]);
    let shown = with_browser.run("show --no-open --out out/page.html").exits(0).stdout;
    assert_eq!(shown.trim(), project.path.join("out/page.html").to_str().unwrap());
    assert!(
        project.read("out/page.html").contains("<title>Pass") && project.take_calls().is_empty()
    );

    // Without a PATH there is no browser to find. git is not needed for the page.
    let without = project.with_env(&[("BROWSER", ""), ("PATH", "/nowhere")]).run("show").exits(0);
    assert!(without.stdout.ends_with("page.html\n") && without.stderr.is_empty());
}
