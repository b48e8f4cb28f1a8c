//! The languages that people would expect to be judged, if there were a plugin for them.

use crate::model::paths;
use std::collections::HashSet;
use std::sync::LazyLock;

const EXTENSIONS: &str = "
    c h cc cpp cxx c++ hh hpp hxx h++ inl ipp tpp cppm ixx cu cuh m mm ino
    astro marko riot imba coffee litcoffee civet ls gts gjs elm purs res re ets hx
    razor cshtml vbhtml vb fs fsx jsp groovy gvy clj cljs cljc sc
    pyx pxd pyw mojo rb erb rake pl pm raku lua luau tcl r jl phtml hack
    erl hrl ex exs gleam hs lhs ml mli lisp el scm rkt sml idr agda lean
    swift dart zig nim cr d v odin vala ada adb ads pas f f90 f95 f03 for cob cbl
    sol vy move cairo cls trigger abap gd asm s sv vhd vhdl wat glsl hlsl wgsl metal rego";
/// Outside `src` and `lib`, files of these kinds mostly build or deploy the product.
const SCRIPT_EXTENSIONS: &str = "sh bash zsh fish ps1 psm1 awk kts sql";

pub fn is_source(path: &str) -> bool {
    static ANYWHERE: LazyLock<HashSet<&str>> =
        LazyLock::new(|| EXTENSIONS.split_whitespace().collect());
    let extension = paths::extension(path).to_ascii_lowercase();
    if ANYWHERE.contains(extension.as_str()) {
        return true;
    }
    SCRIPT_EXTENSIONS.split(' ').any(|known| known == extension)
        && paths::parent(path).split('/').any(|name| matches!(name, "src" | "lib"))
}
