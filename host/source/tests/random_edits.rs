//! Edits source at random, with fixed seeds.

use super::*;
use fastrand::Rng;

/// Rust whose functions have many lines in common, which is what misleads a diff.
fn similar_functions(random: &mut Rng) -> Vec<Vec<String>> {
    let mut functions = Vec::new();
    for number in 0..8 {
        let mut lines = vec![format!("fn f{number}(a: u8) {{")];
        for _ in 0..random.usize(1..6) {
            lines.extend([format!("if a < {} {{", random.u8(..2)), "g(a, b);".into(), "}".into()]);
        }
        lines.push("}".into());
        functions.push(lines);
    }
    functions
}

#[test]
fn one_replaced_operator_is_found_among_moved_functions_comments_and_indentation() {
    for seed in 0..200 {
        let random = &mut Rng::with_seed(seed);
        let mut functions = similar_functions(random);
        let old = functions.concat().join("\n");
        let edited = &mut functions[random.usize(..8)];
        let index = 1 + 3 * random.usize(..edited.len() / 3);
        edited[index] = edit(&edited[index], "<", "<=");
        random.shuffle(&mut functions);

        let mut new = Vec::new();
        for line in functions.concat() {
            if random.u8(..10) == 0 {
                new.push("// a > b".to_owned());
            }
            new.push(" ".repeat(random.usize(..3)) + &line);
        }
        let expected = new.iter().position(|line| line.contains("<=")).unwrap() as u32 + 1;
        let found = compare("a.rs", &old, &new.join("\n")).lines;
        assert_eq!(Vec::from_iter(found), [expected], "seed {seed}");
    }
}

#[test]
fn a_stray_character_is_never_taken_for_no_change() {
    let random = &mut Rng::with_seed(17);
    for (path, old) in [
        ("a.tsx", "export const f=(a)=>g(a,`b${c}`,<d e='f'>g</d>,/h/)"),
        ("a.py", "x=g(a,f'b{c}d',[1],r'\\e')"),
        ("a.rs", "m!(a,r#\"b\"#,'c',[1]);"),
        ("a.go", "package a;var b=g(c,`d`,'e')"),
        ("a.php", "<?php g($a,\"b$c\",[1])?>d"),
        ("a.cs", "G(a,$\"b{c}\",@\"d\",'e');"),
        ("a.scala", "val a=g(b,s\"c$d\",'e')"),
    ] {
        for _ in 0..100 {
            let mut new = old.to_owned();
            new.insert(
                random.usize(..=old.len()),
                random.choice(['é', '\0', 'x', '1', '-', '.', '@']).unwrap(),
            );
            let (old, new) = (valid_version(path, old), version(path, &new));
            let text = new.as_ref().and_then(|new| new.text.clone());
            let found = code_changes(&[ChangedSource { change: &FileChange::default(), old, new }]);
            assert!(found[0].lines.contains(&1), "{text:?}");
        }
    }
}
