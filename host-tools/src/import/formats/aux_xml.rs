//! The `.aux.xml` in which GDAL, QGIS and ArcGIS keep what they did not write into a raster.

use anyhow::{Context, Result, bail, ensure};
use roxmltree::{Document, Node};

use crate::import::axes::{Grid, Scale};
use crate::import::crs::Crs;

/// What it says of the raster, and of one band.
#[derive(Default)]
pub struct AuxXml {
    pub grid: Option<Grid>,
    pub crs: Option<Crs>,
    pub nodata: Option<f64>,
    pub scale: Option<Scale>,
    pub unit: Option<String>,
}

impl AuxXml {
    pub fn parse(text: &str, band: usize) -> Result<Self> {
        ensure!(
            !text.trim().is_empty(),
            "it is empty, and may have held the heights' scale or place; copy it again, or delete it"
        );
        let document = Document::parse(text.trim()).context("it is not well-formed XML")?;
        let root = document.root_element();
        // ArcGIS keeps a CRS, and what its georeferencing tool did, in a node of its own.
        let esri = root
            .descendants()
            .find(|node| node.has_tag_name("GeodataXform"));
        let crs = value(Some(root), "SRS")
            .or_else(|| value(esri.and_then(|esri| child(esri, "SpatialReference")), "WKT"));
        let grid = value(Some(root), "GeoTransform")
            .map(grid)
            .transpose()?
            .flatten();
        let control_points = child(root, "GCPList").or_else(|| child(esri?, "SourceGCPs"));
        ensure!(
            grid.is_some()
                || control_points
                    .and_then(|list| list.first_element_child())
                    .is_none(),
            "it places the raster by control points, not on a grid; resample it first, as with `gdalwarp`"
        );

        let band = root.children().find(|node| {
            node.has_tag_name("PAMRasterBand")
                && node
                    .attribute("band")
                    .and_then(|band| band.trim().parse().ok())
                    == Some(band + 1)
        });
        let number = |name| {
            let parse = |text: &str| {
                (text.replace(',', ".").parse::<f64>())
                    .with_context(|| format!("its {name} is {text:?}, which is not a number"))
            };
            value(band, name).map(parse).transpose()
        };
        Ok(Self {
            grid,
            crs: crs.map(Crs::parse),
            nodata: number("NoDataValue")?,
            scale: Scale::stated(number("Scale")?, number("Offset")?),
            unit: value(band, "UnitType").map(Into::into),
        })
    }
}

fn child<'a>(node: Node<'a, 'a>, name: &str) -> Option<Node<'a, 'a>> {
    node.children()
        .find(|child| child.tag_name().name().eq_ignore_ascii_case(name))
}

fn value<'a>(node: Option<Node<'a, 'a>>, name: &str) -> Option<&'a str> {
    Some(child(node?, name)?.text()?.trim()).filter(|text| !text.is_empty())
}

fn grid(transform: &str) -> Result<Option<Grid>> {
    let numbers = transform
        .split(',')
        .map(|number| number.trim().parse().ok());
    let numbers: Option<Vec<f64>> = numbers.collect();
    match numbers.as_deref() {
        // GDAL's way of saying that there is none.
        Some([0.0, 1.0, 0.0, 0.0, 0.0, 1.0]) => Ok(None),
        Some(&[x, a, b, y, d, e]) => {
            Grid::from_affine([x + (a + b) / 2.0, y + (d + e) / 2.0], [a, d], [b, e]).map(Some)
        }
        _ => bail!("its GeoTransform must be six numbers with commas between them"),
    }
}
