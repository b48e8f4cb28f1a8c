//! The optional interface through which mutjury learns more from a project's settings. Implement
//! [`SettingsParser`], and pass the type to [`settings_parser!`](crate::settings_parser).

#[doc(hidden)]
pub mod bindings {
    wit_bindgen::generate!({
        path: "../../../schemas/plugin.wit",
        world: "parsing-settings",
        pub_export_macro: true,
        with: {
            "mutjury:plugin/types@1.1.0": crate::bindings::mutjury::plugin::types,
            "mutjury:plugin/host@1.1.0": crate::bindings::mutjury::plugin::host,
        },
    });
}

use bindings::exports::mutjury::plugin::settings_parser::{Guest, Settings};

/// Reads a manifest, a configuration file, a test runner's settings, or a file that one of those
/// imports. The functions cannot read other files. The paths that they return start at the folder
/// of the file.
pub trait SettingsParser {
    /// Extracts the part of a manifest that decides which tests run and how.
    fn test_settings(_path: &str, _text: &str) -> String {
        String::new()
    }

    /// Lists the files that may be loaded as part of this file. They need not exist.
    fn imports(_path: &str, _text: &str) -> Vec<String> {
        Vec::new()
    }

    /// Lists the files and folders that this file tells the engine to mutate.
    fn sources(_path: &str, _text: &str) -> Vec<String> {
        Vec::new()
    }
}

impl<P: SettingsParser> Guest for P {
    fn parse_settings(path: String, text: String) -> Settings {
        Settings {
            tests: P::test_settings(&path, &text),
            imports: P::imports(&path, &text),
            sources: P::sources(&path, &text),
            extra: vec![],
        }
    }
}

/// Exports a [`SettingsParser`] from the crate.
#[macro_export]
macro_rules! settings_parser {
    ($parser:ident) => {
        #[cfg(target_arch = "wasm32")]
        $crate::settings::bindings::export!($parser with_types_in $crate::settings::bindings);
    };
}

/// The part of a glob before the first name that has a wildcard, such as `src` for `src/*/a.ts`.
pub fn before_wildcard(glob: &str) -> String {
    let names = glob.split('/').take_while(|name| !name.contains(['*', '?', '[', '{', '(']));
    names.collect::<Vec<_>>().join("/")
}
