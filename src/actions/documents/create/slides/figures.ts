import type PptxGenJS from "pptxgenjs";
import { Failure } from "../../../../host/failure.ts";
import { toFormat } from "../cells.ts";
import { COLOR, sum } from "../design.ts";
import type { Align, Run } from "../markdown.ts";
import { fitted, type Picture } from "../pictures.ts";
import type { SlideInput } from "../specs.ts";
import { CELL_MARGIN, type FittedTable } from "./fit.ts";
import { ACCENTS, type Box, INK, inches } from "./theme.ts";

/** More values than this cannot each carry a label. */
const MOST_LABELS = 16;
const THEME_FONT = "+mn-lt";

export function toText(runs: Run[], shared: PptxGenJS.TextPropsOptions = {}): PptxGenJS.TextProps[] {
  return (runs.length > 0 ? runs : [{ text: " " }]).flatMap(({ text, bold, italic, strike, code, link }: Run) =>
    text.split("\n").map((line, i) => ({
      text: line,
      options: {
        ...shared,
        ...(bold && { bold }),
        ...(code && { fontFace: "Courier New" }),
        ...(link && { hyperlink: { url: link }, color: INK.accent }),
        italic,
        strike: strike && "sngStrike",
        softBreakBefore: i > 0,
      },
    })),
  );
}

export function addTable(
  slide: PptxGenJS.Slide,
  { size, widths, pages }: FittedTable,
  page: number,
  align: Align[],
  box: Box,
): void {
  const rows = pages[page];
  if (!rows) return;
  const none = { type: "none" } as const;
  const rule = { type: "solid", pt: 0.75, color: COLOR.rule } as const;
  const { x, y } = CELL_MARGIN;
  const cells = rows.map(({ cells }, row) =>
    cells.map((runs, column): PptxGenJS.TableCell => {
      const look = row === 0 ? { bold: true, color: INK.paper } : { color: INK.text };
      return {
        text: toText(runs, { ...look, fontSize: size }) as PptxGenJS.TableCell[],
        options: {
          ...(row === 0 && { fill: { color: INK.heading } }),
          fontSize: size,
          align: align[column],
          valign: "middle",
          margin: [y / 72, x / 72, y / 72, x / 72],
          border: [row > 1 ? rule : none, none, rule, none],
        },
      };
    }),
  );
  const heights = rows.map(({ height }) => height);
  slide.addTable(cells, {
    ...inches({ ...box, h: sum(heights) }),
    colW: widths.map((width) => width / 72),
    rowH: heights.map((height) => height / 72),
  });
}

export function addChart(
  slide: PptxGenJS.Slide,
  { type, series, stacked, ...chart }: NonNullable<SlideInput["chart"]>,
  box: Box,
  size: number,
): void {
  const labels = chart.labels.map(String);
  const uneven = series.find(({ values }) => values.length !== labels.length);
  if (uneven)
    throw new Failure(
      `The series "${uneven.name}" has ${uneven.values.length} values for ${labels.length} labels. Give null for a gap.`,
    );
  const round = type === "pie" || type === "doughnut";
  if (round && series.length > 1) throw new Failure(`A ${type} chart shows one series. Use a column chart for more.`);
  const bars = type === "bar" || type === "column";
  const labelled = labels.length * series.length <= MOST_LABELS && type !== "area" && (bars || series.length === 1);
  const decimals = series.some(({ values }) => values.some((value) => value !== null && !Number.isInteger(value)));
  const format = toFormat(chart.format) ?? (decimals ? "General" : "#,##0");
  const fonts = ["catAxisLabel", "valAxisLabel", "legend", "dataLabel", "title"].flatMap((part) => [
    [`${part}FontFace`, THEME_FONT],
    [`${part}FontSize`, size],
    [`${part}Color`, COLOR.muted],
  ]);
  // The library leaves a zero out of the chart's workbook, unless it is text.
  const data = series.map(({ name, values }) => ({
    name,
    labels,
    values: values.map((value) => (value === 0 ? "0" : value)) as number[],
  }));
  slide.addChart(bars ? "bar" : type, data, {
    ...inches(box),
    ...Object.fromEntries(fonts),
    altText: `${type} chart of ${series.map(({ name }) => name).join(", ")}`,
    chartColors: round || series.length > 1 ? ACCENTS : ACCENTS.slice(0, 1),
    showTitle: series.length === 1,
    title: series[0]?.name,
    showLegend: round || series.length > 1,
    legendPos: round ? "r" : "b",
    barDir: type === "bar" ? "bar" : "col",
    barGapWidthPct: 60,
    barGrouping: stacked ? "stacked" : bars ? "clustered" : "standard",
    catAxisOrientation: type === "bar" ? "maxMin" : "minMax",
    catAxisLineColor: COLOR.rule,
    catAxisLabelPos: "low",
    valAxisHidden: labelled && bars,
    valAxisLineShow: false,
    valAxisLabelFormatCode: format,
    // Bars that do not start at zero exaggerate.
    valAxisMinVal: bars && series.every(({ values }) => values.every((value) => (value ?? 0) >= 0)) ? 0 : undefined,
    valGridLine: labelled && bars ? { style: "none" } : { color: COLOR.rule, size: 0.5 },
    showValue: labelled && !round,
    showPercent: round,
    dataLabelFormatCode: round ? "0%" : format,
    dataLabelColor: stacked || round ? COLOR.paper : COLOR.ink,
    dataLabelFontBold: round,
    dataLabelPosition: type === "line" ? "t" : undefined,
    dataBorder: round ? { pt: 1.5, color: COLOR.paper } : undefined,
    chartColorsOpacity: type === "area" && !stacked && series.length > 1 ? 60 : undefined,
    displayBlanksAs: "gap",
    lineSize: 2.5,
    lineDataSymbol: labels.length > MOST_LABELS ? "none" : "circle",
    holeSize: 55,
  });
}

export function addPicture(slide: PptxGenJS.Slide, picture: Picture, altText: string, box: Box): void {
  const { width: w, height: h } = fitted(picture, box.w, box.h, 2);
  const data = `image/${picture.type === "png" ? "png" : "jpeg"};base64,${Buffer.from(picture.bytes).toString("base64")}`;
  slide.addImage({ data, altText, ...inches({ x: box.x + (box.w - w) / 2, y: box.y + (box.h - h) / 2, w, h }) });
}
