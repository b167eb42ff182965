// What screens are made of. Icons come from "lucide": `<Button icon={Plus}>`.
export { api, messageOf, request } from "../api/client.ts";
export { onEvent } from "../api/events.ts";
export { resource } from "../api/resource.ts";
export { Button, CopyButton, IconButton } from "./button.tsx";
export { confirm, Dialog } from "./dialog.tsx";
export { Field, Select, Switch } from "./field.tsx";
export { ago, count, dateTime, duration } from "./format.ts";
export { Icon, Logo, Spinner } from "./icon.tsx";
export { Card, EmptyState, Row, Screen, Section } from "./layout.tsx";
export { Link } from "./link.tsx";
export { Menu, MenuItem } from "./menu.tsx";
export { scrollable } from "./scrollable.ts";
export { Badge, Callout, StatusDot, type Tone } from "./status.tsx";
export { attempt, toast } from "./toast.tsx";
