apiVersion: v1
kind: Service
metadata:
  name: attendo
spec:
  ports: [{ name: http, port: 80, targetPort: http }]
