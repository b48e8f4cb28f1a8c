//! Builds the entries that `plugin list` prints.

use crate::plugin::Plugin;
use crate::schema::PluginEntry;

pub fn plugin_entry(plugin: &Plugin) -> PluginEntry<'_> {
    let Plugin { about, origin, .. } = plugin;
    let manifests = about.languages.iter().flat_map(|language| &language.manifests);
    PluginEntry {
        name: &about.name,
        version: &about.version,
        path: origin.as_ref().map(|origin| &*origin.path),
        sha256: origin.as_ref().map(|origin| &*origin.sha256),
        extensions: about.languages.iter().flat_map(|language| &language.extensions).collect(),
        settings_files: manifests.chain(&about.configs).collect(),
        report_files: &about.report_files,
        places: &about.places,
    }
}
