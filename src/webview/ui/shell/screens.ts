import { Brain, CalendarClock, SquareKanban, Target } from "lucide";
import { Board } from "../screens/board.tsx";
import { Goals } from "../screens/goals.tsx";
import { Memory } from "../screens/memory.tsx";
import { Schedules } from "../screens/schedules.tsx";

export const SCREENS = [
  { view: "board", name: "Board", icon: SquareKanban, component: Board },
  { view: "goals", name: "Goals", icon: Target, component: Goals },
  { view: "schedules", name: "Schedules", icon: CalendarClock, component: Schedules },
  { view: "memory", name: "Memory", icon: Brain, component: Memory },
];
