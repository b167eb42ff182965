import { expect, test } from "bun:test";
import { newUser } from "../support/user.ts";

/** Model-labelled. */
const SEARCHES = {
  read_file: ["OCR", "extract text from PDF", "view image"],
  edit_file: ["edit Word document", "tracked changes", "redline contract"],
  create_docx: ["docx", "write a letter in Word"],
  create_pdf: ["export to PDF", "generate pdf report"],
  create_xlsx: ["excel", "generate spreadsheet"],
  edit_xlsx: ["modify excel", "add sheet to workbook", "insert row excel"],
  create_pptx: ["slides", "build a deck"],
  query_tables: ["SQL on CSV", "aggregate csv group by", "calculate totals"],
  http_request: ["call API", "curl"],
  browser_open: ["navigate to url"],
  browser_handover: ["2FA code"],
  create_schedule: ["cron", "schedule job"],
  remove_schedule: ["cancel scheduled job"],
  delete_card: ["remove card"],
};

test("the words that models search with put the right tool first", async () => {
  const user = newUser();
  for (const [name, queries] of Object.entries(SEARCHES)) {
    for (const query of queries) {
      const { text } = await user.act("find_tools", { query });
      expect(`${query}: ${text.split(":")[0]}`).toBe(`${query}: ${name}`);
    }
  }
});
