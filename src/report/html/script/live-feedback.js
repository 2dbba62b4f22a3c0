import { followFile } from "./live.js";
import { goToPlace, placeIn } from "./place.js";

followFile((replace, page) => {
  const place = placeIn(document.body, document.activeElement);
  replace();
  document.title = page.title;
  goToPlace(document.body, place);
});
