import { b, a } from "./x.js";
// adds up the cart
const tax = 0.5,
  big = 1e3,
  mask = 0xff,
  name = "it's",
  table = { a: 1, b: 2 };
export const total = (items) =>
  items.reduce((sum, item) => sum + ((item.price * item.count) % 7), 0);
export async function pay(user, cart) {
  if ((user && user.active) || user.admin) {
    return await charge(
      user,
      total(cart),
      `order ${cart.id}`,
      new Date(),
      /a  b/g,
    );
  } else
    throw new Error(
      "not allowed, because this user is neither active nor an administrator: " +
        user.name,
    );
}
[1, 2].forEach((n) => console.log(n, a, b));
