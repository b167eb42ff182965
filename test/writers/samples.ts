// Office files written by hand, with the features that Word and Excel put into real ones.
import { strToU8, zipSync } from "fflate";

const OOXML = "http://schemas.openxmlformats.org";
const R = `${OOXML}/officeDocument/2006/relationships`;
const W = `xmlns:w="${OOXML}/wordprocessingml/2006/main" xmlns:r="${R}" xmlns:mc="${OOXML}/markup-compatibility/2006"`;
const X = `xmlns="${OOXML}/spreadsheetml/2006/main" xmlns:r="${R}"`;
const OFFICE = "application/vnd.openxmlformats-officedocument";

export const PICTURE = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);

const links = (...targets) =>
  `<Relationships xmlns="${OOXML}/package/2006/relationships">${targets.map(([type, target], i) => `<Relationship Id="rId${i + 1}" Type="${R}/${type}" Target="${target}"/>`).join("")}</Relationships>`;

/** Each part is its text, or its content type and its text. */
function office(parts) {
  const overrides = Object.entries(parts).flatMap(([name, part]) =>
    Array.isArray(part) ? `<Override PartName="/${name}" ContentType="${part[0]}"/>` : [],
  );
  const types = `<Types xmlns="${OOXML}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>${overrides.join("")}</Types>`;
  return zipSync(
    Object.fromEntries(
      Object.entries({ "[Content_Types].xml": types, ...parts }).map(([name, part]) => [
        name,
        strToU8([part].flat().at(-1)),
      ]),
    ),
  );
}

export const r = (text, format = "") =>
  `<w:r>${format && `<w:rPr>${format}</w:rPr>`}<w:t xml:space="preserve">${text}</w:t></w:r>`;
export const p = (...content) => `<w:p>${content.join("")}</w:p>`;

export function wordFile(body, { settings = "" } = {}) {
  const part = (kind, root, content) => [
    `${OFFICE}.wordprocessingml.${kind}+xml`,
    `<w:${root} ${W}>${content}</w:${root}>`,
  ];
  return office({
    "_rels/.rels": links(["officeDocument", "word/document.xml"]),
    "word/_rels/document.xml.rels": links(
      ["header", "header1.xml"],
      ["footnotes", "footnotes.xml"],
      ["settings", "settings.xml"],
    ),
    "word/document.xml": part(
      "document.main",
      "document",
      `<w:body>${body}<w:sectPr><w:headerReference w:type="default" r:id="rId1"/></w:sectPr></w:body>`,
    ),
    "word/header1.xml": part("header", "hdr", p(r("Draft of "), r("March"))),
    "word/footnotes.xml": part(
      "footnotes",
      "footnotes",
      `<w:footnote w:id="2">${p(r("Excluding sales tax."))}</w:footnote>`,
    ),
    "word/settings.xml": part("settings", "settings", settings),
  });
}

export const CONTRACT = [
  p(r("Services agreement", "<w:b/>")),
  p(
    r("The Client pays within "),
    r("thir", "<w:b/>"),
    '<w:proofErr w:type="spellStart"/>',
    r("ty", "<w:b/>"),
    r(" days"),
    '<w:r><w:footnoteReference w:id="2"/></w:r>',
    r(" of the invoice."),
  ),
  p(
    '<w:pPr><w:jc w:val="both"/></w:pPr>',
    r("The Supplier’s liability is "),
    '<w:bookmarkStart w:id="7" w:name="cap"/>',
    r("unlimited", "<w:i/>"),
    '<w:bookmarkEnd w:id="7"/>',
    r("."),
  ),
  p(r("Either party may end this agreement.")),
  `<w:tbl><w:tr><w:tc>${p(r("Fee"))}</w:tc><w:tc>${p(r("1,000 &amp; costs"))}</w:tc></w:tr></w:tbl>`,
  p(r("Signed in Lyon.")),
].join("");

export const text = (at, value) => `<c r="${at}" t="inlineStr"><is><t>${value}</t></is></c>`;
export const number = (at, value) => `<c r="${at}" s="1"><v>${value}</v></c>`;
export const formula = (at, source, value, more = "") =>
  `<c r="${at}" s="1"><f${more}>${source}</f><v>${value}</v></c>`;
export const rows = (...lines) =>
  `<sheetData>${lines.map((cells, i) => `<row r="${i + 1}">${cells.join("")}</row>`).join("")}</sheetData>`;

const BUDGET = rows(
  [text("A1", "Month"), text("B1", "Income"), text("C1", "Costs"), text("D1", "Net"), text("E1", "To date")],
  [
    text("A2", "Jan"),
    number("B2", 100),
    number("C2", 40),
    formula("D2", "B2-C2", 60, ' t="shared" ref="D2:D4" si="0"'),
    formula("E2", "SUM(D$2:D2)", 60),
  ],
  [
    text("A3", "Feb"),
    number("B3", 200),
    number("C3", 50),
    formula("D3", "", 150, ' t="shared" si="0"'),
    formula("E3", "SUM(D$2:D3)", 210),
  ],
  [
    text("A4", "Mar"),
    number("B4", 300),
    number("C4", 60),
    formula("D4", "", 240, ' t="shared" si="0"'),
    formula("E4", "SUM(D$2:D4)", 450),
  ],
  [
    text("A5", "Total"),
    formula("B5", "SUM(B2:B4)", 600),
    formula("C5", "SUM(C2:C4)", 150),
    formula("D5", "SUM(D2:D4)", 450),
  ],
  [text("A6", "In euros")],
);

const SUMMARY = rows(
  [text("A1", "Rate"), number("B1", 0.5)],
  [text("A2", "Tax"), formula("B2", "Budget!D5*Rate", 225)],
  [text("A3", "Best"), formula("B3", "MAX(Income)", 300)],
);

/** A workbook with macros, names, a chart, shared formulas and a calculation chain. */
export function budgetFile({
  budget = `${BUDGET}<mergeCells><mergeCell ref="A6:D6"/></mergeCells>`,
  summary = SUMMARY,
  table,
  settings = "",
} = {}) {
  const part = (kind, root, content, more = "") => [
    `${OFFICE}.spreadsheetml.${kind}+xml`,
    `<${root} ${X}${more}>${content}</${root}>`,
  ];
  const sheets = ["Budget", "Summary", "Notes"].map(
    (name, i) => `<sheet name="${name}" sheetId="${i + 1}" r:id="rId${i + 1}"/>`,
  );
  const names =
    '<definedName name="Income">Budget!$B$2:$B$4</definedName><definedName name="Rate">Summary!$B$1</definedName>';
  const corner = (name, column, row) =>
    `<xdr:${name}><xdr:col>${column}</xdr:col><xdr:colOff>0</xdr:colOff><xdr:row>${row}</xdr:row><xdr:rowOff>0</xdr:rowOff></xdr:${name}>`;
  const C = `xmlns:c="${OOXML}/drawingml/2006/chart"`;
  const frame = `<xdr:graphicFrame><xdr:nvGraphicFramePr><xdr:cNvPr id="2" name="Chart"/><xdr:cNvGraphicFramePr/></xdr:nvGraphicFramePr><xdr:xfrm/><a:graphic><a:graphicData uri="${OOXML}/drawingml/2006/chart"><c:chart ${C} r:id="rId1"/></a:graphicData></a:graphic></xdr:graphicFrame>`;
  return office({
    "_rels/.rels": links(["officeDocument", "xl/workbook.xml"]),
    "xl/_rels/workbook.xml.rels": links(
      ...[1, 2, 3].map((n) => ["worksheet", `worksheets/sheet${n}.xml`]),
      ["styles", "styles.xml"],
      ["calcChain", "calcChain.xml"],
      ["vbaProject", "vbaProject.bin"],
    ),
    "xl/workbook.xml": [
      "application/vnd.ms-excel.sheet.macroEnabled.main+xml",
      `<workbook ${X}>${settings}<sheets>${sheets.join("")}</sheets><definedNames>${names}</definedNames></workbook>`,
    ],
    "xl/worksheets/sheet1.xml": part(
      "worksheet",
      "worksheet",
      `${budget}<drawing r:id="rId1"/>${table ? '<tableParts><tablePart r:id="rId2"/></tableParts>' : ""}`,
    ),
    "xl/worksheets/_rels/sheet1.xml.rels": links(
      ["drawing", "../drawings/drawing1.xml"],
      ...(table ? [["table", "../tables/table1.xml"]] : []),
    ),
    ...(table && { "xl/tables/table1.xml": part("table", "table", table.content, table.attributes) }),
    "xl/worksheets/sheet2.xml": part("worksheet", "worksheet", summary),
    "xl/worksheets/sheet3.xml": part("worksheet", "worksheet", rows([text("A1", "Checked"), formula("B1", "1+1", 2)])),
    "xl/styles.xml": part(
      "styles",
      "styleSheet",
      '<fonts><font/></fonts><fills><fill/></fills><borders><border/></borders><cellXfs count="2"><xf numFmtId="0"/><xf numFmtId="2" applyNumberFormat="1"/></cellXfs>',
    ),
    "xl/calcChain.xml": part("calcChain", "calcChain", '<c r="D2" i="1"/><c r="B5"/>'),
    "xl/vbaProject.bin": ["application/vnd.ms-office.vbaProject", "the macros, which Mori never opens"],
    "xl/drawings/drawing1.xml": [
      `${OFFICE}.drawing+xml`,
      `<xdr:wsDr xmlns:xdr="${OOXML}/drawingml/2006/spreadsheetDrawing" xmlns:a="${OOXML}/drawingml/2006/main" xmlns:r="${R}"><xdr:twoCellAnchor>${corner("from", 0, 8)}${corner("to", 5, 20)}${frame}<xdr:clientData/></xdr:twoCellAnchor></xdr:wsDr>`,
    ],
    "xl/drawings/_rels/drawing1.xml.rels": links(["chart", "../charts/chart1.xml"]),
    "xl/charts/chart1.xml": [
      `${OFFICE}.drawingml.chart+xml`,
      `<c:chartSpace ${C}><c:chart><c:plotArea><c:pieChart><c:ser><c:idx val="0"/><c:order val="0"/><c:val><c:numRef><c:f>Budget!$B$2:$B$4</c:f></c:numRef></c:val></c:ser></c:pieChart></c:plotArea></c:chart></c:chartSpace>`,
    ],
  });
}
