import type { JSX } from "@solidjs/web";
import type { IconNode } from "lucide";
import { Icon } from "../kit/index.ts";
import "./nav-link.css";

export function NavLink(props: { view: string; name: string; icon: IconNode; current: boolean }): JSX.Element {
  return (
    <a class="nav-item" href={`#/${props.view}`} aria-current={props.current ? "page" : undefined} draggable="false">
      <Icon of={props.icon} />
      {props.name}
    </a>
  );
}
