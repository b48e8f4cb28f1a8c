use super::*;
use crate::forge::mock::{MockForge, Reply, START_TIME, TOKEN, reply};
use serde_json::json;

fn client(forge: &MockForge) -> HttpClient {
    HttpClient::new(forge.transport(), Vec::new(), TOKEN.into())
}

fn get(client: &HttpClient, forge: &MockForge) -> Result<u64, PostError> {
    client.request(Method::GET, forge.url(), None, Value::as_u64)
}

/// Sends one request to a forge that gives these replies.
fn get_from(replies: impl IntoIterator<Item = Reply>) -> (Result<u64, PostError>, MockForge) {
    let forge = MockForge::start(replies);
    (get(&client(&forge), &forge), forge)
}

fn list(forge: &MockForge) -> Result<Vec<u64>, PostError> {
    let url = forge.url().join("list?size=1").unwrap();
    client(forge).list(url, |items| items.iter().map(Value::as_u64).collect())
}

fn success() -> Reply {
    reply(200, json!(7))
}

fn status(code: u16) -> Reply {
    reply(code, json!({}))
}

fn retry_after(seconds: u64) -> Reply {
    status(429).header("retry-after", seconds)
}

#[test]
fn a_request_without_an_answer_is_repeated_after_1_2_and_4_seconds() {
    let (outcome, forge) = get_from([status(500), status(408), status(503), success()]);
    assert_eq!(outcome.unwrap(), 7);
    assert_eq!(forge.seconds_slept(), [1, 2, 4]);
}

#[test]
fn the_fourth_request_without_an_answer_is_the_last() {
    let (outcome, forge) = get_from([500, 500, 500, 502, 200].map(status));
    assert!(matches!(outcome, Err(PostError::NoAnswer { cause, .. }) if cause.starts_with("502")));
    assert_eq!(forge.seconds_slept(), [1, 2, 4]);
    assert_eq!(forge.requests().len(), 4);
}

#[test]
fn a_create_without_an_answer_is_not_repeated() {
    let forge = MockForge::start([status(502), success()]);
    let outcome = client(&forge).create(forge.url(), &json!({}), Value::as_u64);
    assert!(matches!(outcome, Err(PostError::NoAnswer { .. })));
    assert_eq!(forge.requests(), ["POST /"]);
}

#[test]
fn a_missing_permission_is_refused_at_once_with_the_token_masked() {
    let (outcome, forge) = get_from([reply(403, json!({"message": format!("not {TOKEN}")}))]);
    let Err(PostError::Refused { status, message, .. }) = outcome else { panic!("{outcome:?}") };
    assert_eq!((status, message.as_str()), (403, "not ***"));
    assert!(forge.seconds_slept().is_empty());
}

#[test]
fn a_rate_limit_is_waited_out_for_as_long_as_its_headers_say() {
    let spent = status(403).header("x-ratelimit-remaining", 0);
    let cases = [
        (retry_after(17), 17),
        (status(403).header("retry-after", "Thu, 01 Jan 2026 00:00:30 GMT"), 31),
        (spent.clone().header("x-ratelimit-reset", START_TIME + 90), 91),
        (spent.clone().header("x-ratelimit-reset", START_TIME - 90), 1),
        (spent, 60),
    ];
    for (limit, seconds) in cases {
        let (outcome, forge) = get_from([limit, success()]);
        assert_eq!(outcome.unwrap(), 7);
        assert_eq!(forge.seconds_slept(), [seconds]);
    }
}

#[test]
fn the_wait_for_a_rate_limit_without_headers_doubles_until_it_is_too_long() {
    let secondary = reply(403, json!({"message": "You have exceeded a secondary Rate Limit"}));
    let (outcome, forge) = get_from([status(429), secondary, status(429), success()]);
    assert!(matches!(outcome, Err(PostError::RateLimited { seconds: 240, .. })));
    assert_eq!(forge.seconds_slept(), [60, 120]);
}

#[test]
fn all_requests_together_wait_300_seconds_for_rate_limits() {
    let forge = MockForge::start([
        retry_after(200),
        success(),
        retry_after(100),
        retry_after(1),
        success(),
    ]);
    let client = client(&forge);
    assert_eq!(get(&client, &forge).unwrap(), 7);
    assert!(matches!(get(&client, &forge), Err(PostError::RateLimited { seconds: 1, .. })));
    assert_eq!(forge.seconds_slept(), [200, 100]);
}

#[test]
fn endless_rate_limits_and_redirects_end_after_nine_requests() {
    let (outcome, forge) = get_from(vec![retry_after(0); 10]);
    assert!(matches!(outcome, Err(PostError::RateLimited { seconds: 0, .. })));
    assert_eq!(forge.requests().len(), 9);

    let (outcome, forge) = get_from(vec![status(302).header("location", "/"); 10]);
    assert!(matches!(outcome, Err(PostError::Refused { status: 302, .. })));
    assert_eq!(forge.requests().len(), 9);
}

#[test]
fn a_redirect_keeps_the_method_and_see_other_is_not_followed() {
    let forge = MockForge::start([301, 303].map(|code| status(code).header("location", "/moved")));
    let outcome = client(&forge).create(forge.url(), &json!({}), Value::as_u64);
    assert!(matches!(outcome, Err(PostError::Refused { status: 303, .. })));
    assert_eq!(forge.requests(), ["POST /", "POST /moved"]);
}

#[test]
fn a_redirect_to_another_origin_is_not_followed() {
    let other = MockForge::start([success()]);
    let (outcome, _) = get_from([status(307).header("location", other.url())]);
    assert!(matches!(outcome, Err(PostError::Redirected { .. })));
    assert!(other.requests().is_empty());
}

#[test]
fn every_page_is_asked_of_the_first_origin() {
    let other = MockForge::start([]);
    let forge = MockForge::start([
        reply(200, json!([1])).header("link", r#"</a>; rel="last", </b?size=1>; rel="next""#),
        reply(200, json!([2]))
            .header("link", format!("<{}c?size=1&page=3>; rel=next", other.url())),
        reply(200, json!([3])).header("x-next-page", 4),
        reply(200, json!([4])),
    ]);
    assert_eq!(list(&forge).unwrap(), [1, 2, 3, 4]);
    assert_eq!(
        forge.requests(),
        ["GET /list?size=1", "GET /b?size=1", "GET /b?size=1&page=3", "GET /b?size=1&page=4"]
    );
    assert!(other.requests().is_empty());
}

#[test]
fn pages_that_form_a_loop_are_a_bad_answer() {
    let forge = MockForge::start(vec![reply(200, json!([1])).header("x-next-page", 2); 3]);
    assert!(matches!(list(&forge), Err(PostError::BadAnswer { .. })));
    assert_eq!(forge.requests().len(), 2);
}
