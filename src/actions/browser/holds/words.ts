// What buttons, headings and paths say, in the languages of most shops. The holds do not rest on these alone.

/** Matches any of the phrases as whole words, or anywhere in scripts that set no spaces. Commas part the phrases. */
function phrases(list: string): RegExp {
  const all = list
    .split(/\s*[,\n]\s*/)
    .filter(Boolean)
    .map((phrase) => phrase.normalize("NFKC"));
  const unspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Hangul}]/u;
  const [loose, whole] = [true, false].map((wanted) => all.filter((each) => unspaced.test(each) === wanted).join("|"));
  return new RegExp(`(?<![\\p{L}\\p{M}])(?:${whole})(?![\\p{L}\\p{M}])${loose && `|${loose}`}`, "u");
}

/** Text as the phrases are written. */
export function plain(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\p{Cf}|(?<=i)\u0307/gu, "")
    .replace(/’/g, "'")
    .replace(/\s+/g, " ")
    .trim();
}

export const PAY = phrases(`
  pay, buy, purchase(?! history| orders), ^order$, order now, donate, book now, rent now, pre-?order, 1-click, place (a |my |your )?bid
  (place|submit|confirm|complete|finish|finalize|finalise|send|make|authorize) (my |your |the |a )?(order|payment|booking|reservation|transfer|checkout|donation|subscription)
  send money, transfer now, start (my |your )?(subscription|membership)
  kaufen, bezahlen, zahlen, bestellen, buchen, spenden, überweisen, (kosten|zahlungs)pflichtig, (bestellung|kauf|zahlung) (abschicken|absenden|abschließen|aufgeben|bestätigen)
  payer, acheter, commander, (passer|valider|confirmer|finaliser) (la |ma |votre |le |mon |l')?(commande|paiement|achat)
  pagar, comprar, (realizar|confirmar|finalizar|hacer|fazer|concluir) (el |la |mi |o |a )?(pedido|pago|compra|pagamento|encomenda)
  paga, pagare, acquista, compra ora, ordina ora, (conferma|invia|effettua|completa) (l'|il )?(ordine|pagamento|acquisto)
  betalen, betaal, kopen, koop, bestelling (plaatsen|bevestigen|afronden), betala, köp, betal, køb, kjøp, maksa, osta, vahvista tilaus, greiða, kaupa
  zapłać, płacę, kup, kupuję, zamawiam, złóż zamówienie, zaplatit, koupit, objednat, zaplatiť, kúpiť, objednať, fizetés, megrendel\\p{L}*, plătește, cumpără, plasează comanda, plati, kupi, naruči
  оплатить, купить, заказать, (оформить|подтвердить) заказ, оплатити, сплатити, купити, замовити, підтвердити замовлення, плати, купи, поръчай
  πληρωμή, αγορά, ολοκλήρωση παραγγελίας, öde, ödeme yap, satın al, siparişi (onayla|tamamla), bayar, beli, buat pesanan, thanh toán, mua, đặt hàng, lipa, nunua, magbayad
  ادفع, اشتر, اشتري, شراء, تأكيد الطلب, إتمام (الطلب|الشراء|الدفع), پرداخت, שלם, לתשלום, קנה, בצע הזמנה, भुगतान करें, खरीदें, ऑर्डर करें, কিনুন
  支付, 付款, 购买, 購買, 下单, 下單, 提交订单, 提交訂單, 确认订单, 確認訂單, 購入(?!手続|履歴), 注文を?確定, 注文する, 支払う, 今すぐ買う, 결제, 구매, 주문하기, ชำระเงิน, สั่งซื้อ`);

/** A purchase only where the page shows a price. */
export const SUBSCRIBE = phrases(
  "subscribe, upgrade, renew, book, reserve, transfer, abonnieren, s'abonner, réserver, suscribirse, reservar, prenota",
);

export const SEND = phrases(`
  send, resend, senden, absenden, abschicken, envoyer, enviar, invia, verzenden, versturen, verstuur, skicka, lähetä, wyślij, odeslat, odoslať, küldés, trimite
  отправить, надіслати, изпрати, αποστολή, gönder, kirim, gửi, tuma, إرسال, أرسل, ارسال, שלח, שליחה, भेजें, 发送, 發送, 傳送, 寄出, 送信, 보내기, 전송, ^ส่ง`);

export const PUBLISH = phrases(`
  publish, ^post(?! ?code), tweet, retweet, repost, go live, (add|submit) (a )?(comment|review|reply), veröffentlichen, posten, publier, publicar, pubblica
  publiceren, publicera, julkaise, opublikuj, publikovat, zveřejnit, опубликовать, опублікувати, δημοσίευση, yayınla, terbitkan, đăng bài, نشر, פרסם, प्रकाशित करें
  发布, 發布, 發佈, 发表, 投稿, 公開する, 게시, เผยแพร่`);

export const DELETE = phrases(`
  delete, erase, destroy, discard, (move to|empty)( the)? (trash|bin), ^trash, (fa|bi|icon) trash, close (my )?account, cancel (my |the )?(order|subscription|booking|membership)
  löschen, supprimer, effacer, eliminar, borrar, excluir, apagar, elimina, verwijderen, verwijder, radera, slet, slett, poista, usuń, smazat, odstranit, törlés, șterge
  удалить, видалити, изтрий, διαγραφή, sil, hapus, xóa, xoá, futa, حذف, احذف, מחק, हटाएं, 删除, 刪除, 削除, 삭제, ^ลบ`);

/** Deleting, except in a cart. */
export const REMOVE = phrases("remove, entfernen, retirer, quitar, remover, rimuovi, ta bort, fjern, 移除");

export const CART = phrases(`
  cart, basket, bag, trolley, wish ?list, warenkorb, einkaufswagen, panier, carrito, cesta, carrinho, carrello, winkel(wagen|mand)\\p{L}*, varukorg\\p{L}*, kundvagn\\p{L}*
  (handle|indkøbs)?kurv(en)?, (ostos)?koriin, koszyk\\p{L}*, košík\\p{L}*, kosár\\p{L}*, coș, košaric\\p{L}*, körfu, корзин\\p{L}*, кошик\\p{L}*, количката, καλάθι, sepet\\p{L}*, keranjang, giỏ, kikapu\\p{L}*
  \\p{L}*سلة, سبد, \\p{L}?סל, कार्ट, 购物车, 購物車, カート, かご, 장바구니, ตะกร้า, รถเข็น`);

/** Leads from a cart to the checkout. */
export const ONWARD = phrases(
  "check ?out, kasse, caisse, caja, cassa, kassa, kassan, kassen, afrekenen, tramitar, do kasy, оформлению, 结算, 結帳, レジ, 購入手続",
);

/** Never the last step of anything. */
export const CALM = phrases(`
  ^(continue|proceed|go|back|return|next:?) to, continue shopping, ^add, hinzufügen, ajouter, añadir, agregar, aggiungi, ^back, ^previous, ^edit, ^change, ^update, ^apply, ^redeem, ^cancel$, ^close, ^dismiss, ^show, ^hide, ^view
  ^search, ^filter, ^sort, filters?$, ^download, ^export, ^print, ^copy, ^help, ^(sign|log) ?(in|out), ^load more, ^more, ^preview, ^attach, draft, coupon, voucher, promo, cookies, quantity
  ^weiter (zu[mr]?|einkaufen), zurück, ändern, bearbeiten, aktualisieren, einlösen, anwenden, abbrechen, schließen$, anzeigen, suchen, herunterladen, drucken, anmelden, entwurf
  retour, modifier, appliquer, annuler$, fermer, rechercher, télécharger, brouillon, volver, editar, aplicar, cancelar$, cerrar, buscar, descargar, borrador, indietro, modifica, cerca, scarica
  назад, найти, скачать, 返回, 搜索, 下载, 取消$, 戻る, 検索, 変更, ダウンロード, 검색`);

/** Makes a link one that explains paying, not one that pays. */
export const ABOUT = phrases(
  "how, why, ways, about, help, later, where, wie, comment, cómo, como, come, hoe, как, 方式, 方法",
);

export const CHECKOUT = phrases(`
  check ?out, payment, (review|confirm|complete|place) (your |the )?(order|booking|purchase), order review, kasse, bezahlung, zahlung, bestellung (prüfen|überprüfen|abschließen), bestellübersicht
  paiement, caisse, pago, pagamento, finalizar compra, cassa, afrekenen, betaling, kassa, płatność, pokladna, оплата, оформление заказа, ödeme, pembayaran, thanh toán, الدفع, תשלום, भुगतान
  结算, 結帳, 收银台, 确认订单, 注文(内容)?の?確認, お支払い, 결제, ชำระเงิน`);

export const TOTAL = phrases(`
  (?<!sub[- ]|sous[- ])total, totale, totaal, totalt, amount due, to pay, gesamt\\p{L}*, summe, endbetrag, zu zahlen, à payer, summa, i alt, yhteensä, razem, suma, celkem, spolu, összesen, ukupno, samtals
  итого, всего, к оплате, разом, общо, σύνολο, toplam, jumlah, tổng, jumla, المجموع, الإجمالي, סה"כ, סה״כ, कुल, 合计, 总计, 總計, 应付, 合計, 請求額, 합계, 총, รวม`);
