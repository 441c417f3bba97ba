CREATE TABLE draws AS
SELECT i,
    TIMESTAMP '2025-01-01 11:00:00' + to_days(below(181, u(i, 'day') ** 0.9)) + to_minutes(below(690, u(i, 'minute') ** 0.75)) AS placed,
    below(20, u(i, 'merchant') ** 1.4) AS merchant,
    below(14, u(i, 'courier') ** 1.2) AS courier,
    round(0.4 + 8 * u(i, 'km') ** 1.6, 1) AS km,
    6 + below(14 + merchant, u(i, 'prep')) AS prep,
    round(9 + (40 + merchant) * u(i, 'basket') ** 1.7, 2) AS basket,
    pick(['DELIVERED', 'CANCELLED', 'FAILED'], u(i, 'state') ** 12) AS state,
    state = 'DELIVERED' AS done,
    prep + 4 + below(12, u(i, 'ride')) + round(km * 2.6)::INT AS took
FROM range(2700) t(i);

COPY (
    SELECT 100 + m AS merchantId,
        ['Forno Rosso', 'Tiffin Box', 'Patty Shack', 'Koi Kitchen', 'Casa Verde', 'Lime Leaf', 'Nonna Pia', 'Saffron Lane', 'Stack House', 'Maki Moon',
            'El Farol', 'Siam Street', 'Dough Bros', 'Masala Yard', 'Grill Union', 'Udon Ya', 'Taco Norte', 'Basil Wok', 'Trattoria Sole', 'Chaat Corner'][m + 1] AS merchantName,
        ['Italian', 'Indian', 'Burgers', 'Japanese', 'Mexican', 'Thai'][m % 6 + 1] AS cuisineType,
        ['Basic', 'Plus', 'Premier'][1 + below(3, u(m, 'plan'))] AS partnerTier
    FROM range(20) t(m)
) TO 'merchants.csv';

COPY (
    SELECT 500 + c AS courierId,
        ['Abel Tesfay', 'Bianca Rusu', 'Chen Wu', 'Dario Lenz', 'Esme Ward', 'Femi Ade', 'Goran Ilic', 'Hana Sato', 'Ivo Marques', 'Jade Kerr', 'Kamal Aziz', 'Lena Roth', 'Milo Grant', 'Nia Bell'][c + 1] AS courierName,
        ['Bicycle', 'E-bike', 'Scooter', 'Car'][c % 4 + 1] AS vehicleType
    FROM range(14) t(c)
) TO 'couriers.csv';

COPY (
    SELECT 'FD' || (880000 + i) AS orderId,
        placed AS placedAt,
        CASE WHEN done THEN placed + to_minutes(took) END AS deliveredAt,
        'U' || (2000 + below(800, u(i, 'customer') ** 1.5)) AS customerId,
        100 + merchant AS merchantId,
        500 + courier AS courierId,
        pick(['Downtown', 'Riverside', 'University', 'Old Town', 'Northgate', 'Hillcrest'], u(i, 'zone') ** 1.4) AS dropoffZone,
        state AS orderStatus,
        pick(['card', 'wallet', 'cash'], u(i, 'pay') ** 1.8) AS paymentMethod,
        1 + floor(basket / 11)::INT AS itemCount,
        basket AS orderValue,
        round(1.49 + 0.45 * km, 2) AS deliveryFee,
        CASE WHEN done AND u(i, 'tips') < 0.6 THEN round(basket * 0.2 * u(i, 'tip'), 2) ELSE 0 END AS tipAmount,
        CASE WHEN u(i, 'promo') < 0.24 THEN pick(['WELCOME10', 'FREESHIP', 'LUNCH5'], u(i, 'code') ** 1.3) END AS promoCode,
        km AS distanceKm,
        prep AS prepTimeMin,
        CASE WHEN done THEN took > 48 END AS isLate,
        CASE WHEN done AND u(i, 'rated') < 0.55 THEN 1 + below(5, u(i, 'stars') ** 0.4) END AS customerRating
    FROM draws ORDER BY placed, i
) TO 'orders.csv';
