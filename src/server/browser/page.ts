// What every page starts with.

import { keepUp } from "./live.js";

void keepUp();
if (document.getElementById("entry")) await import("./play.js");
