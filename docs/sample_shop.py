"""A small web shop, for the picture of a trace: a React page, a FastAPI server and SQL."""

FILES = {
    "web/src/locales/en.json": """\
{
  "cart": {
    "checkout": "Place your order"
  }
}
""",
    "web/src/CartPage.tsx": """\
import { useTranslation } from "react-i18next";
import { placeOrder } from "./api";

export function CartPage({ cart }) {
  const { t } = useTranslation();
  return <button onClick={() => placeOrder(cart.id)}>{t("cart.checkout")}</button>;
}
""",
    "web/src/api.ts": """\
export async function placeOrder(cartId: string) {
  const response = await fetch(`/api/carts/${cartId}/order`, { method: "POST" });
  return response.json();
}
""",
    "shop/main.py": """\
from fastapi import FastAPI

from shop.orders import create_order

app = FastAPI()


@app.post("/api/carts/{cart_id}/order")
def order_cart(cart_id: int):
    return {"order": create_order(app.state.db, cart_id)}
""",
    "shop/orders.py": """\
from shop.mail import send_receipt
from shop.payments import charge_card
from shop.stock import reserve_stock


def create_order(db, cart_id):
    items = db.all("SELECT sku, quantity, cents FROM cart_items WHERE cart_id = ?", cart_id)
    reserve_stock(db, items)
    charge = charge_card(sum(item.cents for item in items))
    order = db.one("INSERT INTO orders (cart_id, charge) VALUES (?, ?)", cart_id, charge)
    send_receipt.delay(order.id)
    return order.id
""",
    "shop/stock.py": """\
from shop.errors import SoldOut


def reserve_stock(db, items):
    for item in items:
        changed = db.run(
            "UPDATE stock SET units = units - :n "
            "WHERE sku = :sku AND units >= :n",
            sku=item.sku,
            n=item.quantity,
        )
        if not changed:
            raise SoldOut(item.sku)


def restock(db, sku, units):
    db.run("UPDATE stock SET units = units + ? WHERE sku = ?", units, sku)
""",
    "shop/errors.py": "class SoldOut(Exception):\n    pass\n",
    "shop/payments.py": """\
import requests


def charge_card(cents):
    return requests.post("https://api.stripe.com/v1/charges", data={"amount": cents}).json()["id"]
""",
    "shop/mail.py": """\
from celery import shared_task


@shared_task
def send_receipt(order_id):
    print(order_id)
""",
    "db/schema.sql": """\
CREATE TABLE cart_items (cart_id INTEGER, sku TEXT, quantity INTEGER, cents INTEGER);
CREATE TABLE stock (sku TEXT PRIMARY KEY, units INTEGER);
CREATE TABLE orders (id INTEGER PRIMARY KEY, cart_id INTEGER, charge TEXT);
""",
}
FIX = (
    "Fix deadlocks between two checkouts\n\nCarts locked the same rows in opposite orders, so sort them.",
    ("shop/stock.py", "for item in items:", "for item in sorted(items, key=lambda item: item.sku):"),
)
LEARNING = ("shop/stock.py::reserve_stock", "Stock is reserved before the card is charged, never after.")
LABEL = "Place your order"
