CREATE TABLE draws AS
SELECT i,
    DATE '2024-01-01' + 7 * below(52, u(i, 'week') ** 0.9) + below(6, u(i, 'day') ** 1.2) AS called,
    below(1300, u(i, 'client')) AS client,
    below(12, u(i, 'caller') ** 1.25) AS caller,
    below(5, u(i, 'offer') ** 1.3) AS offer,
    u(i, 'reach') < 0.72 AS reached,
    reached AND u(i, 'accept') < 0.14 + 0.025 * offer + 0.008 * caller AS accepted
FROM range(2900) t(i);

COPY (
    SELECT 40000 + row_number() OVER (ORDER BY called, i) AS "call.id",
        called AS "call.date",
        'K' || (20000 + client) AS "client.id",
        21 + below(58, u(client, 'age')) AS "client.age",
        CASE WHEN "client.age" > 66 THEN 'retired' ELSE pick(['office worker', 'tradesperson', 'teacher', 'self-employed', 'healthcare', 'executive', 'unemployed'], u(client, 'work') ** 1.3) END AS occupation,
        pick(['mass market', 'affluent', 'private banking'], u(client, 'segment') ** 2.2) AS segment,
        pick(['Northgate', 'Riverside', 'Castle Hill', 'Market Square', 'Westfield', 'Docklands'], u(client, 'branch') ** 1.2) AS "home.branch",
        round(42000 * u(client, 'balance') ** 3 - 300, 2) AS "account.balance",
        (u(client, 'mortgage') < 0.38)::INT AS "has.mortgage",
        ['New Year Reset', 'Spring Forward', 'Summer Rewards', 'Year End Boost'][quarter(called)] AS campaign,
        ['credit card', 'term deposit', 'personal loan', 'home insurance', 'pension plan'][offer + 1] AS "product.offered",
        pick(['existing customer model', 'web enquiry', 'branch referral', 'lapsed list'], u(i, 'source') ** 1.4) AS "lead.source",
        ['Ines Carvalho', 'Tom Brandt', 'Yasmin Rahal', 'Owen Pryce', 'Lucia Ferri', 'Kofi Mensah', 'Hanna Berg', 'Raj Pillai', 'Zoe Marchand', 'Mateo Ibarra', 'Nora Quill', 'Emil Novak'][caller + 1] AS "agent.name",
        row_number() OVER (PARTITION BY client ORDER BY called, i) AS "attempt.no",
        CASE WHEN accepted THEN 'accepted' WHEN reached THEN pick(['declined', 'declined', 'declined', 'call back later', 'call back later', 'do not call'], u(i, 'result'))
            ELSE pick(['no answer', 'voicemail', 'wrong number'], u(i, 'result') ** 1.8) END AS outcome,
        CASE WHEN reached THEN 30 + below(520, u(i, 'length') ** 1.5) + 240 * accepted::INT END AS "duration.sec",
        round(0.4 + coalesce("duration.sec", 0) * 0.011, 2) AS "call.cost",
        CASE WHEN accepted THEN 500 + 50 * below(380, u(i, 'amount') ** 1.8) END AS "amount.signed",
        CASE WHEN accepted THEN called + 1 + below(8 + 4 * offer, u(i, 'open')) END AS "account.opened.date"
    FROM draws ORDER BY called, i
) TO 'outbound_calls.csv';
