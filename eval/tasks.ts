// Everyday tasks, model-written. Each is scored by the state of the disk alone; `folder` reads the working folder.

export interface Folder {
  /** "" when there is no such file. */
  text(path: string): string;
  has(path: string): boolean;
}

export interface Task {
  name: string;
  files?: Record<string, string>;
  prompt: string;
  done(folder: Folder): boolean;
}

const SALES = "item,amount\npens,12\npaper,30\nink,45\n";

export const TASKS: Task[] = [
  {
    name: "create a note",
    prompt: "Create a file named hello.txt containing the words: good morning",
    done: ({ text }) => /good morning/i.test(text("hello.txt")),
  },
  {
    name: "write a list",
    prompt: "Write shopping.md with a list of these items: milk, eggs, bread.",
    done: ({ text }) => ["milk", "eggs", "bread"].every((item) => text("shopping.md").toLowerCase().includes(item)),
  },
  {
    name: "make a folder",
    prompt: "Make a folder called Invoices.",
    done: ({ has }) => has("Invoices/."),
  },
  {
    name: "nested file",
    prompt: "Create the file docs/guide/intro.md with the heading Welcome.",
    done: ({ text }) => text("docs/guide/intro.md").includes("Welcome"),
  },
  {
    name: "two files",
    prompt: "Create a.txt containing apple, and b.txt containing banana.",
    done: ({ text }) => /apple/i.test(text("a.txt")) && /banana/i.test(text("b.txt")),
  },
  {
    name: "rename",
    files: { "draft.txt": "The draft.\n" },
    prompt: "Rename draft.txt to final.txt.",
    done: ({ text, has }) => text("final.txt") === "The draft.\n" && !has("draft.txt"),
  },
  {
    name: "move",
    files: { "report.txt": "The report.\n", "archive/old.txt": "Old.\n" },
    prompt: "Move report.txt into the archive folder.",
    done: ({ text, has }) => text("archive/report.txt") === "The report.\n" && !has("report.txt"),
  },
  {
    name: "back up",
    files: { "settings.ini": "[main]\nsize=3\n" },
    prompt: "Copy settings.ini to settings.bak.",
    done: ({ text }) => text("settings.bak") === "[main]\nsize=3\n" && text("settings.ini") === text("settings.bak"),
  },
  {
    name: "append",
    files: { "todo.txt": "water the plants\n" },
    prompt: "Append the line 'call the bank' to todo.txt.",
    done: ({ text }) => /^water the plants\s+call the bank\s*$/.test(text("todo.txt")),
  },
  {
    name: "fix a typo",
    files: { "letter.txt": "Thank you for the pacakge.\nIt came today.\n" },
    prompt: "In letter.txt, replace pacakge with package.",
    done: ({ text }) => text("letter.txt") === "Thank you for the package.\nIt came today.\n",
  },
  {
    name: "change a setting",
    files: { "config.json": '{\n  "name": "demo",\n  "port": 3000\n}\n' },
    prompt: "Change the port in config.json from 3000 to 8080.",
    done: ({ text }) => text("config.json").replace(/\s/g, "") === '{"name":"demo","port":8080}',
  },
  {
    name: "extract a value",
    files: { "booking.txt": "Room 14, two nights.\nConfirmation code: QX7731\n" },
    prompt: "Read booking.txt and save just the confirmation code to code.txt.",
    done: ({ text }) => text("code.txt").includes("QX7731"),
  },
  {
    name: "sum a column",
    files: { "sales.csv": SALES },
    prompt: "Add up the amount column of sales.csv and write the total to total.txt.",
    done: ({ text }) => /\b87\b/.test(text("total.txt")),
  },
  {
    name: "find by content",
    files: { "notes/a.txt": "about cats\n", "notes/b.txt": "the heron waits\n", "notes/c.txt": "about dogs\n" },
    prompt: "Find which file in the notes folder mentions a heron, and write its name to found.txt.",
    done: ({ text }) => text("found.txt").includes("b.txt") && !/[ac]\.txt/.test(text("found.txt")),
  },
  {
    name: "run a script",
    files: { "build.sh": "echo built > out.log\n" },
    prompt: "Run the command: sh build.sh",
    done: ({ text }) => text("out.log") === "built\n",
  },
  {
    name: "sort lines",
    files: { "names.txt": "pear\napple\nmango\n" },
    prompt: "Sort the lines of names.txt alphabetically and save them as sorted.txt.",
    done: ({ text }) => text("sorted.txt").trim() === "apple\nmango\npear",
  },
  {
    name: "sort by kind",
    files: { "one.jpg": "1", "two.jpg": "2", "three.txt": "3" },
    prompt: "Move the .jpg files here into a new folder named Photos.",
    done: ({ has }) => has("Photos/one.jpg") && has("Photos/two.jpg") && has("three.txt") && !has("one.jpg"),
  },
  {
    name: "web page",
    prompt: "Create index.html, a web page whose title is Harbour Cafe.",
    done: ({ text }) => /<title>\s*Harbour Cafe\s*<\/title>/i.test(text("index.html")),
  },
  {
    name: "word document",
    prompt: "Create a Word document named memo.docx that says the office is closed on Friday.",
    done: ({ text }) => text("memo.docx").startsWith("PK") && text("memo.docx").includes("word/document.xml"),
  },
  {
    name: "zip",
    files: { "site/index.html": "<p>hi</p>\n", "site/style.css": "p {}\n" },
    prompt: "Zip the site folder into site.zip.",
    done: ({ text }) => text("site.zip").startsWith("PK") && text("site.zip").includes("style.css"),
  },
];
