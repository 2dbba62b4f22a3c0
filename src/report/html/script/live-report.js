import { followFile } from "./live.js";
import { updateReport } from "./main.js";

followFile(updateReport);
