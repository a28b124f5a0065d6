//! The report's HTML, with its pictures inside it.

use base64::prelude::{BASE64_STANDARD, Engine};
use html_escape::encode_text;
use plumbray::*;
use plumbray_kit::models::Placed;

use crate::output::{name, place};

const HEAD: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Clash report</title>
<style>
body { font: 15px/1.4 system-ui, sans-serif; margin: 2em; color: #222 }
main { display: grid; gap: 1.5em; grid-template-columns: repeat(auto-fill, minmax(240px, 1fr)) }
figure { margin: 0; overflow-wrap: anywhere }
img { width: 100%; border-radius: 4px }
.a { color: #9a6a00 } .b { color: #24609c } .both { color: #c01818 } small { color: #666 }
</style>
<h1>Clash report</h1>
"#;
const LEGEND: &str = r#"<p>Deepest first. Each picture shows one element in <b class="a">yellow</b> and the other in
<b class="b">blue</b>, the smaller through the larger. What lies inside the other is <b class="both">red</b>, and the
ring marks a point of the overlap.</p>
"#;

pub struct Entry<'a> {
    pub clash: Clash,
    /// The instances of each element.
    pub elements: [&'a [Placed]; 2],
    pub png: Option<Vec<u8>>,
}

/// `titles` name the models.
pub fn html(titles: &[String], summary: &str, entries: &[Entry]) -> String {
    let figures: String = (1..).zip(entries).map(|(rank, entry)| figure(rank, entry, titles)).collect();
    format!(
        "{HEAD}<p>{}: {summary}</p>\n{LEGEND}<main>\n{figures}</main>\n</html>\n",
        encode_text(&titles.join(", "))
    )
}

fn figure(rank: usize, Entry { clash, elements, png }: &Entry, titles: &[String]) -> String {
    let image = png.as_ref().map_or(String::new(), |png| {
        format!(r#"<img alt="Clash {rank}" src="data:image/png;base64,{}">"#, BASE64_STANDARD.encode(png))
    });
    let [a, b] = elements.map(|instances| {
        let tags = instances[0].tags;
        format!(
            "{} <small>{}</small>",
            name(tags.category, tags.element),
            encode_text(&titles[tags.model as usize])
        )
    });
    let duplicate = if clash.kinds.contains(ClashKinds::DUPLICATE) { ", a duplicate" } else { "" };
    let doubt = if clash.is_undecided { ", undecided" } else { "" };
    format!(
        "<figure>{image}<figcaption><b>{rank}. {:.1} mm deep{duplicate}{doubt}</b><br><span class=\"a\">{a}</span><br>\
         <span class=\"b\">{b}</span><br><small>at {}</small></figcaption></figure>\n",
        clash.distance.abs() * 1e3,
        place(clash.point_a),
    )
}
